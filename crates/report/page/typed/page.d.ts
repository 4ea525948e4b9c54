// The data that `src/page/data.rs` writes, and what the untyped scripts in the parent directory define.

type Kind = "complex" | "conserved" | "module";
type Child = Node | string | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | null | undefined | (() => unknown)>;

/** One species' map. Its proteins are numbered from `start` to before `end`. */
interface Species {
  name: string;
  start: number;
  end: number;
  colour: string;
}

interface Change {
  status: "specific" | "rewired" | "shared" | "undecided";
  reason: "not-measured" | "baits-not-tried" | "not-significant" | "low-power" | null;
  side: number | null;
  gained: number[];
  lost: number[];
  unmeasured: number[][];
  observed: number[];
  expected: (number | null)[];
  log_q: number;
}

interface Cluster {
  kind: Kind;
  id: string;
  index: number;
  name: string;
  members: number[];
  networks: Species[];
  known: { name: string; affinity: number }[];
  findings: { term: number }[];
  terms: number[];
  subunits?: object[] | null;
  confidence?: number | null;
  paralog_fraction?: number | null;
  is_inferred?: boolean;
  /** The species whose evidence it uses. */
  sources?: number[];
  family?: number | null;
  change?: Change;
  novelty?: { status: "known" | "extended" | "novel"; reference: string; added: number[] } | null;
}

/** The precision and recall of each prefix of one species' list, and the cut with the best F. */
interface ReferenceCurve {
  network: number;
  precision: number[];
  recall: number[];
  f: number;
  best: { cut: number; count: number; f: number; is_whole_list: boolean };
}

/** A row of the family-by-species matrix, as `src/page/families.rs` describes it. */
interface Family {
  name: string;
  reference: number;
  states: string;
  complexes: (number | null)[];
  proteins: number[][];
  missing: number[][];
}

interface EnrichmentTest {
  complex: Cluster;
  lnP: number;
  lnQ: number;
}

interface SearchResult {
  proteins: Set<number>;
  tests?: Map<Cluster, EnrichmentTest> | null;
}

declare const data: {
  proteins: string[];
  symbols: string[];
  aliases: string[][];
  synonyms: string[][];
  sides: string[] | null;
  curves: ReferenceCurve[];
  families: Family[];
};
declare const networks: Species[];
declare const clusters: Cluster[];
declare const terms: { id: string; name: string }[];
declare const list: { kind: Kind; rows: Cluster[]; hits: SearchResult | null };

declare function byId(id: string): HTMLElement;
declare function html(tag: string, attributes?: Attributes, ...children: Child[]): HTMLElement;
declare function svg(tag: string, attributes?: Attributes, ...children: Child[]): SVGElement;
declare function show(parent: Element, ...children: Child[]): void;
declare function joined(parts: Child[], separator: string): Child[];
declare function grouped(count: number): string;
declare function counted(count: number, noun: string): string;
declare function formatLogarithm(logarithm: number): string;
declare function networkOf(protein: number): Species;
declare function labelOf(protein: number): string;
declare function isHit(protein: number): boolean;
declare function parseSvg(text: string): SVGSVGElement;
declare function namesIn(text: string): string[];
declare function rankPlot(series: { name: string; colour: string; values: number[] }[], titles: string[], least: number): SVGElement;
