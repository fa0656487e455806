import { type Table, useTableState } from "../game/table";
import { Problem } from "../parts";
import type { Problem as Fault } from "../protocol";

/** What the lab has refused, or done otherwise than it was asked, at some places or at all of them. */
export function Problems({ table, places }: { table: Table; places?: Fault["place"][] }) {
  const problems = useTableState(table, (state) => state.problems);
  return problems
    .filter((problem) => places?.includes(problem.place) ?? true)
    .map((problem) => <Problem key={problem.text} text={problem.text} onClose={() => table.dismiss(problem)} />);
}
