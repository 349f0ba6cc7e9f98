from harnesslab.cli import main

main()
