import { Anchor, Badge, Button, Group, Progress, Stack, Table, Text } from "@mantine/core";
import { useMemo } from "react";

import { linkTo } from "../address";
import { Chart, type Line } from "../charts/Chart";
import { api, useResource } from "../http";
import { Card, Hint, Problem } from "../parts";
import type { Ranking, Results, Standing } from "../protocol";
import { ASSISTS, count } from "../words";

const MOST_CURVES = 7;
const FINDINGS: Record<string, string> = { better: "sea", worse: "orange" };

function withMargin(value: number, interval: number[] | null, signed = false): string {
  const sign = signed && value > 0 ? "+" : "";
  return `${sign}${value.toFixed(2)}${interval ? ` ± ${(interval[1] - value).toFixed(2)}` : ""}`;
}

export function SweepPage({ name }: { name: string }) {
  const { data: results, error } = useResource<Results>(api("sweep", { name }), 3000);
  return (
    <Stack maw={1100} mx="auto">
      <Problem text={error} />
      {results && (
        <Card
          title={name}
          hint={`± and the bands are 95% intervals across ${results.seeds} training seeds.`}
          aside={
            <Button component="a" href={api("sweep/table", { name })} download variant="default" size="compact-md">
              Download CSV
            </Button>
          }
        >
          {results.finished < results.trials && (
            <>
              <Progress value={(100 * results.finished) / results.trials} aria-label="Trials finished" />
              <Hint>
                {results.finished} of {results.trials} trials are finished, so these figures will change.
              </Hint>
            </>
          )}
        </Card>
      )}
      {results?.rankings.map((ranking) => (
        <RankingCard key={ranking.world} sweep={name} ranking={ranking} />
      ))}
    </Stack>
  );
}

function RankingCard({ sweep, ranking }: { sweep: string; ranking: Ranking }) {
  const lines = useMemo(() => {
    const end = Math.max(...ranking.standings.map((row) => row.band?.steps.at(-1) ?? 0));
    return ranking.standings
      .slice(0, MOST_CURVES)
      .map(({ label, band, mean_score }): Line =>
        band
          ? { label, x: band.steps, y: band.mean, band: [band.low, band.high] }
          : { label, x: [0, end], y: [mean_score, mean_score] },
      );
  }, [ranking]);
  return (
    <Card title={ranking.world} hint={`Each champion played the same ${count(ranking.games)} fresh games.`}>
      <Table horizontalSpacing={4} mb="sm">
        <Table.Thead>
          <Table.Tr>
            <Table.Th>Best first</Table.Th>
            {["Mean score", "Difference", "Wins"].map((heading) => (
              <Table.Th key={heading} ta="right">
                {heading}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {ranking.standings.map((row) => (
            <Row key={row.label} sweep={sweep} row={row} />
          ))}
        </Table.Tbody>
      </Table>
      <Chart lines={lines} xLabel="training steps" whole name={`Learning curves on ${ranking.world}`} height={300} />
    </Card>
  );
}

function Row({ sweep, row }: { sweep: string; row: Standing }) {
  return (
    <Table.Tr>
      <Table.Td>
        <Text fw={600} size="sm" style={{ overflowWrap: "anywhere" }}>
          {row.label}
        </Text>
        <Group gap="0 10px">
          <Text size="xs" c="dimmed" title={ASSISTS[row.assist]}>
            assist: {row.assist}
            {row.diverged > 0 && ` · ${row.diverged} diverged`}
            {row.fixed ? " · fixed agent" : " · runs:"}
          </Text>
          {!row.fixed &&
            Object.entries(row.scores).map(([run, score]) => (
              <Anchor
                key={run}
                size="xs"
                underline="always"
                title={run}
                {...linkTo({ page: "train", run: `${sweep}/${run}` })}
              >
                {score.toFixed(1)}
              </Anchor>
            ))}
        </Group>
      </Table.Td>
      <Table.Td ta="right" fw={700}>
        {withMargin(row.mean_score, row.interval)}
      </Table.Td>
      <Table.Td ta="right">
        {row.difference !== null && withMargin(row.difference, row.difference_interval, true)}
        {row.finding && (
          <Badge
            ml="xs"
            styles={{ label: { overflow: "visible" } }}
            variant={row.finding in FINDINGS ? "light" : "default"}
            tt="none"
            color={FINDINGS[row.finding]}
          >
            {row.finding}
          </Badge>
        )}
      </Table.Td>
      <Table.Td ta="right">{(100 * row.win_rate).toFixed(1)}%</Table.Td>
    </Table.Tr>
  );
}
