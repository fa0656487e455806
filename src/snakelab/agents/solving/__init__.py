"""The parts of the solvers: a fixed tour of any box, Hamiltonian cycles that hold the body, and routes to the food."""
