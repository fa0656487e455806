"""Write a gallery of games, ready for any static host: python docs/make_gallery.py FOLDER"""

import sys
from html import escape
from pathlib import Path

import snakelab

GAMES = {
    "network": ("A network that learned by PPO", "ppo-10x10", {}),
    "evolved": ("An evolved network, and the rays that it sees by", "rays-tuned", {"board": "15x15"}),
    "perfect": ("A solver that never loses, and its plan", "perfect", {"board": "20x20", "speed": 60}),
    "race": ("A race on one seed", ["ppo-10x10", "perfect", "rays-tuned", "greedy"], {"speed": 30}),
    "3d": ("Three dimensions", "ppo-5x5x5", {}),
    "6d": ("Six dimensions", "ppo-3^6", {}),
}
INDEX = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>snakelab</title>
<style>
body {{ max-width: 960px; margin: 40px auto; padding: 0 16px; font: 16px/1.4 system-ui, sans-serif }}
main {{ display: grid; grid-template-columns: repeat(auto-fill, minmax(260px, 1fr)); gap: 16px }}
a {{ padding: 16px; border: 1px solid #8885; border-radius: 14px; color: inherit; text-decoration: none }}
a:hover {{ border-color: #12a8a0 }}
small {{ display: block; margin-top: 6px; opacity: 0.75 }}
</style>
<h1>snakelab</h1>
<p>Each game is one file. Pause it, wind it back, and look inside its player.</p>
<main>
{links}
</main>
"""


def write_gallery(folder, games=GAMES):
    folder.mkdir(parents=True, exist_ok=True)
    links = []
    for name, (caption, agents, options) in games.items():
        page = snakelab.watch(agents, seed=0, **options)
        page.save(folder / f"{name}.html", force=True)
        about = escape(f"{page.title}. Score {page.result}.")
        links.append(f'<a href="{name}.html"><b>{escape(caption)}</b><small>{about}</small></a>')
    (folder / "index.html").write_text(INDEX.format(links="\n".join(links)), "utf-8")


if __name__ == "__main__":
    write_gallery(Path(sys.argv[1]))
    print(f"Open {Path(sys.argv[1], 'index.html')}")
