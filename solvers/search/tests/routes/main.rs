//! The route generators, the follower and the scout.

mod allocation;
mod follower;
mod marks;
mod scout;
mod searches;
mod support;
