"""What holds at each step of a graph, counting every edge."""
