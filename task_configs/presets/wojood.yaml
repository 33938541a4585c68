# The runs of Hamdan and others (2024). Their strict and lenient rows are the two parsers of one CSV run.
datasets: [wojood_gaza]
formats: [csv, multilevel]
shots: [27]
