"""The game: boards, rules, one tick, graph search and recorded games."""
