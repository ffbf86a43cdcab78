class Oven:
    def __init__(self, has_probe, logs):
        self.has_probe, self.logs = has_probe, logs

    def bake(self):
        if self.has_probe:
            core = 74
        if self.logs:
            print(core)  # want: warning possibly-unbound
