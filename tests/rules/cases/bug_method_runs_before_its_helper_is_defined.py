# python: 3.12
class A:
    def run(self): return helper()  # want: warning possibly-unbound
A().run()
def helper(): pass
