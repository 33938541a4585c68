# The grid of Ren and Teo (2025). Their constrained SLENDER ran on Guidance, whose engine is llguidance.
datasets: [worldwide]
formats: [slender, json]
constraints: [free, constrained]
json_engine: lm-format-enforcer
shots: [0, 3, 5]
seeds: 3
