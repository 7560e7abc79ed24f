from turnwire.cli import main

main(prog_name="turnwire")
