CXXFLAGS ?= -O2 -Wall -Wextra

# The folder is hidden so that a build of the tests does not change the identity of the solver.
# The file appears whole, for the sake of any other arena that is starting it.
.build/main .build/test: .build/%: %.cpp Makefile
	mkdir -p .build
	$(CXX) -std=c++17 $(CXXFLAGS) -MMD -MP -MT $@ -MF $@.$$$$.d $< -o $@.$$$$ && mv $@.$$$$.d $@.d && mv $@.$$$$ $@

# The compiler lists in these every file that was included, so that a change to any of them starts a build.
-include .build/main.d .build/test.d

.PHONY: test
test: .build/test
	.build/test
