// The data that src/report/html/ writes into the page.

interface Block {
  layout: "wrapped" | "aligned" | "beside" | "folded" | "copyable";
  spans: [tone: string, text: string][];
}

type Page = Block[];

interface Case {
  id: string;
  label: string | null;
  author: string;
  standing: string;
  mustReject: boolean;
  hidden: boolean;
  group: string | null;
  ruling: "accepted" | "rejected" | null;
  files: Page;
}

interface Driver {
  name: string;
  results: number[];
  milliseconds: number[];
  mebibytes: number[];
  reruns: Record<number, number>;
  answers: Record<number, [digest: string, page: Page] | undefined>;
}

interface Failure {
  verdict: string;
  excuse: string | null;
  group: number;
  page: Page;
}

interface Note {
  case: string;
  team: string;
  title: string;
  page: Page;
}

interface Team {
  name: string;
  rank: number;
  score: number | null;
  parts: [title: string, points: number][];
  notes: string[];
  passed: number;
  total: number;
  valid: number;
  cases: number;
  attention: string[];
  commits: { tests: string; code: string; due: string; exceptions: string[] } | null;
  about: Page;
  feedback: string | null;
}

interface Rate {
  name: string;
  hasStarted: boolean;
  passed: number;
  total: number;
  perCent: string;
  seconds: number;
}

interface SideBySide {
  rates: Rate[];
  hasGroups: boolean;
  differing: number[];
  failedByAll: number[];
}

interface Change {
  case: string;
  driver: string;
  was: string | null;
}

interface Changes {
  baseline: string;
  regressions: Change[];
  fixes: Change[];
  added: Change[];
  gone: string[];
  otherFailures: Change[];
}

interface Model {
  command: string;
  grouping: "team" | "folder" | "file" | "suite";
  skipped: string[];
  standings: string;
  otherTeams: number;
  errors: string[];
  notices: string[];
  cases: Case[];
  drivers: Driver[];
  teams: Team[];
  failures: Failure[];
  reruns: Page[];
  findings: Note[];
  disputes: Note[];
  changes: Changes | null;
  sideBySide: SideBySide | null;
}

// The script's own types.

type Child = Node | string;

/** A driver, and the index of a case. */
type Result = [driver: Driver, at: number];

interface Column<Row> {
  title: string;
  key: (row: Row) => string | number;
  cell?: (row: Row) => Child;
}

/** What an entry of the browser's history holds beside its address. */
interface HistoryNote {
  isTyping?: boolean;
  /** The title of the view from which this one was opened. */
  from?: string;
}

interface Keeper {
  read: () => number[];
  restore: (state: number[]) => void;
}

/** An element's way is its index among its siblings, and that of each ancestor. */
interface Place {
  marks: { way: number[]; state?: number[]; top: number; left: number }[];
  focus?: number[];
}

interface View {
  title: string;
  body: Child[];
}
