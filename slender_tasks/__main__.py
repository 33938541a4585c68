from slender_tasks.cli.main import main

main(prog_name="slender")
