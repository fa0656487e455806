import { Alert, Button, Group, Radio, Stack, Text } from "@mantine/core";
import { useSessionStorage } from "@mantine/hooks";
import { linkTo } from "../address";
import { api, useResource } from "../http";
import { Card, Hint } from "../parts";
import type { Lab, RunInfo } from "../protocol";
import { count } from "../words";
import { RecipeForm } from "./RecipeForm";

/** In the order that a newcomer would meet them. */
const INTRODUCTIONS: Record<string, [string, string]> = {
  "q-table": [
    "Learn from rewards",
    "One snake keeps a table of situations, and nudges it after every move. Slow enough to follow.",
  ],
  dqn: [
    "Learn from rewards, with a network",
    "Deep Q-learning, as in the well-known PyTorch tutorial: a network learns from replayed moves.",
  ],
  "move-scorer": [
    "Evolve tiny brains",
    "Twenty snakes play. The better half have children, with small random changes.",
  ],
  compact: [
    "Evolve snakes that judge distance",
    "500 small networks see how far away the walls, their body and the food are.",
  ],
  rays: ["Evolve snakes that look around", "1,000 networks look along eight rays on a large board."],
  "rays-tuned": ["The same, bred better", "The same networks, with settings that take them much further."],
  ppo: ["Fill the whole board", "A larger network practises millions of moves. On 6x6 it wins within a minute."],
  universal: [
    "Evolve one brain for every board",
    "A tiny network is told where each move leads, and learns what to make of it.",
  ],
  "sb3-ppo": ["Use Stable-Baselines3's PPO", "The standard library, with its own defaults, sees the whole board."],
  "sb3-dqn": ["Use Stable-Baselines3's DQN", "The same, by deep Q-learning."],
};

export function StartPage({ lab }: { lab: Lab }) {
  const [recipe, setRecipe] = useSessionStorage({
    key: "recipe",
    defaultValue: "q-table",
    getInitialValueInEffect: false,
  });
  const last = useResource<RunInfo[]>(api("runs")).data?.find((run) => !run.problem);
  const recipes = [...new Set([...Object.keys(INTRODUCTIONS), ...Object.keys(lab.recipes)])];
  return (
    <Stack>
      {last && (
        <Alert p="sm">
          <Group justify="space-between">
            <Text size="sm" style={{ overflowWrap: "anywhere" }}>
              The last run, <b>{last.name}</b>, is {last.state} at {count(last.spent)} {last.unit}.
            </Text>
            <Button size="compact-md" {...linkTo({ page: "train", run: last.name })}>
              {lab.owner ? "Go on with it" : "Watch it"}
            </Button>
          </Group>
        </Alert>
      )}
      <div className="halves">
        <Card title="How should the snake learn?">
          <Radio.Group value={recipe} onChange={setRecipe} aria-label="Recipe">
            <Stack gap={8}>
              {recipes.map((name) => (
                <Radio.Card key={name} value={name} p="sm" aria-label={name} disabled={!!lab.recipes[name]}>
                  <Group wrap="nowrap" align="start">
                    <Radio.Indicator mt={2} disabled={!!lab.recipes[name]} />
                    <div>
                      <Text fw={600}>
                        {INTRODUCTIONS[name]?.[0]}{" "}
                        <Text span size="sm" c="dimmed" fw={400}>
                          {name}
                        </Text>
                      </Text>
                      <Hint>{lab.recipes[name] ?? INTRODUCTIONS[name]?.[1]}</Hint>
                    </div>
                  </Group>
                </Radio.Card>
              ))}
            </Stack>
          </Radio.Group>
        </Card>
        <RecipeForm key={recipe} name={recipe} owner={lab.owner} />
      </div>
    </Stack>
  );
}
