import sys

from labsite.cli.main import main

sys.exit(main())
