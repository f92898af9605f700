CXXFLAGS ?= -O2 -Wall -Wextra

# The folder is hidden so that a build of the tests does not change the identity of the solver.
# The file appears whole, for the sake of any other arena that is starting it.
.build/main .build/test: .build/%: %.cpp $(wildcard *.hpp sdk/*.hpp) Makefile
	mkdir -p .build
	$(CXX) -std=c++17 $(CXXFLAGS) $< -o $@.$$$$ && mv $@.$$$$ $@

.PHONY: test
test: .build/test
	.build/test
