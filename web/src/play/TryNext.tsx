import { Button, SimpleGrid, Stack } from "@mantine/core";
import { Box, GraduationCap, Trophy } from "lucide-react";
import type { ReactNode } from "react";

import { go, linkTo } from "../address";
import { YOU } from "../game/table";
import { api, get, post, useAction } from "../http";
import { Problem } from "../parts";
import type { Lab, RecipeInfo, RunInfo, Start } from "../protocol";

const LESSON = "q-table";

/** A lesson that is going on is joined, so that many clicks start one run. Guests can watch any, and start none. */
async function lesson(owner: boolean): Promise<RunInfo | undefined> {
  const runs = await get<RunInfo[]>(api("runs"));
  const going = runs.filter((run) => run.state === "training" || run.state === "starting");
  if (!owner) return going[0] ?? runs.find((run) => run.rounds);
  const { first_speed: speed } = await get<RecipeInfo>(api("recipe", { name: LESSON }));
  const order: Start = { recipe: LESSON, changes: {}, speed };
  return going.find((run) => run.name.startsWith(LESSON) && run.speed) ?? post<RunInfo>(api("runs"), order);
}

const tile = (icon: ReactNode, text: string) => ({
  variant: "default",
  className: "tile",
  children: (
    <>
      {icon}
      {text}
    </>
  ),
});

export function TryNext({ lab }: { lab: Lab }) {
  const action = useAction();
  const learn = async () => go({ page: "train", run: (await lesson(lab.owner))?.name });
  return (
    <Stack gap="xs" component="nav" aria-label="Things to try">
      <SimpleGrid cols={3} spacing="xs">
        <Button
          {...tile(<GraduationCap />, "Watch a snake learn")}
          loading={!!action.busy}
          onClick={() => action.run("learn", learn)}
        />
        <Button {...tile(<Trophy />, "Race a champion")} {...linkTo({ page: "race", agent: [YOU, lab.first_agent] })} />
        <Button {...tile(<Box />, "Play in 4-D")} {...linkTo({ page: "play", agent: YOU, board: "3^4" })} />
      </SimpleGrid>
      <Problem text={action.error} onClose={action.forget} />
    </Stack>
  );
}
