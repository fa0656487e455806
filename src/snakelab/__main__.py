from snakelab.cli import main

main()
