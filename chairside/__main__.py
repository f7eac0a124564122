from chairside.cli import main

main(prog_name="chairside")
