"""`python -m scope_ls`."""

import os
import sys

if __name__ == "__main__":
    # `-m` puts the working directory first on the path, where the checked project's own `json.py`
    # would be imported in place of the real one.
    if not sys.flags.safe_path and sys.path[0] == os.getcwd():
        del sys.path[0]

    from scope_ls.cli.main import main

    main()
