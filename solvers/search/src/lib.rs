//! Route finders, flood fills and cycles for snake-arena solvers.
