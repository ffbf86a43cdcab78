"""The control-flow graph, and how a tree becomes one."""
