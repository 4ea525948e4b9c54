//! One column of the flow matrix, and the step that makes the next.

/// Entries under this share of a column are pruned: `mcl -P 10000`.
const CUTOFF: f32 = 1e-4;
/// The most entries that a pruned column keeps: `mcl -S 1100`.
const SELECTION: usize = 1100;
/// The most entries kept when pruning would lose too much of the column: `mcl -R 1400`.
pub const RECOVERY: usize = 1400;
/// The share of a column below which pruned entries are recovered: `mcl -pct 90`.
const RECOVERY_MASS: f32 = 0.9;
/// Products under this are not added up. It takes a hundred of them to reach [`CUTOFF`].
const NEGLIGIBLE_PRODUCT: f32 = 1e-6;

/// The share of a column's flow that goes to `node`.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub node: u32,
    pub share: f32,
}

impl Entry {
    /// Orders by descending share, then by node. Non-negative floats order as their bits do.
    fn rank(&self) -> u64 {
        u64::from(!self.share.to_bits()) << 32 | u64::from(self.node)
    }
}

/// At least one entry, summing to 1, largest first.
pub type Column = Vec<Entry>;

/// Puts `entries` in the order and scale of a column.
pub fn stochastic(mut entries: Vec<Entry>) -> Column {
    entries.sort_unstable_by_key(Entry::rank);
    normalise(&mut entries);
    entries
}

/// How far a column is from spreading evenly over its entries, which is where MCL stops.
pub fn chaos(column: &Column) -> f32 {
    let squares: f32 = column.iter().map(|entry| entry.share * entry.share).sum();
    (column[0].share - squares) * column.len() as f32
}

/// Drops the entries under about the mean, or fewer where one stands out, as `mlrmcl` does. Without it, flow
/// that is mixed with its neighbours' at every step spreads over the whole of a dense network.
pub fn sharpen(column: &mut Column) {
    const SHARE_OF_MEAN: f32 = 0.9;
    const PEAK_ALLOWANCE: f32 = 2.0;
    let mean = (column.len() as f32).recip();
    let threshold = SHARE_OF_MEAN * mean * (1.0 - PEAK_ALLOWANCE * (column[0].share - mean));
    column.truncate(column.partition_point(|entry| entry.share >= threshold));
    column.shrink_to_fit();
    normalise(column);
}

fn mass(entries: &[Entry]) -> f32 {
    entries.iter().map(|entry| entry.share).sum()
}

fn normalise(entries: &mut [Entry]) {
    let scale = mass(entries).recip();
    entries.iter_mut().for_each(|entry| entry.share *= scale);
}

/// One thread's scratch for computing columns.
pub struct Mixer {
    inflation: f32,
    /// All zero between columns.
    sums: Vec<f32>,
    entries: Vec<Entry>,
}

impl Mixer {
    pub fn new(order: usize, inflation: f32) -> Self {
        Self { inflation, sums: vec![0.0; order], entries: Vec::new() }
    }

    /// The columns of `flow`, mixed by `weights`, pruned to at most `most` entries, and inflated.
    pub fn next_column(&mut self, flow: &[Column], weights: &Column, most: usize) -> Column {
        self.mix(flow, weights);
        self.prune(most);
        self.inflate()
    }

    /// Columns are sorted, so the products worth adding are a prefix of each. After inflation that prefix is
    /// short for all but the heaviest weights, which is where the time is saved.
    fn mix(&mut self, flow: &[Column], weights: &Column) {
        let largest = weights[0].share * flow[weights[0].node as usize][0].share;
        let negligible = NEGLIGIBLE_PRODUCT.min(largest * CUTOFF);
        let prefix = |weight: &Entry| {
            let (column, least) = (&flow[weight.node as usize], negligible / weight.share);
            column.iter().take_while(move |entry| entry.share >= least)
        };
        let (sums, mut products) = (self.sums.as_mut_slice(), 0);
        for weight in weights {
            let factor = weight.share;
            for entry in prefix(weight) {
                sums[entry.node as usize] += factor * entry.share;
                products += 1;
            }
        }

        // Whether a sum is zero is unpredictable, so every one is written and only the others are kept.
        self.entries.resize(products.min(self.sums.len()) + 1, Entry { node: 0, share: 0.0 });
        let (entries, mut count) = (self.entries.as_mut_slice(), 0);
        let mut collect = |node: u32, sum: &mut f32| {
            entries[count] = Entry { node, share: *sum };
            count += usize::from(std::mem::take(sum) > 0.0);
        };
        if products > self.sums.len() {
            (0..).zip(&mut self.sums).for_each(|(node, sum)| collect(node, sum));
        } else {
            for entry in weights.iter().flat_map(prefix) {
                collect(entry.node, &mut self.sums[entry.node as usize]);
            }
        }
        self.entries.truncate(count);
    }

    /// The cut-off, selection and recovery of `mcl`. Leaves the entries sorted.
    fn prune(&mut self, most: usize) {
        let entries = &mut self.entries;
        let wanted = RECOVERY_MASS * mass(entries);
        let large = |entry: &Entry| if entry.share >= CUTOFF { entry.share } else { 0.0 };
        let recover = entries.iter().map(large).sum::<f32>() < wanted;
        if !recover {
            entries.retain(|entry| entry.share >= CUTOFF);
        }
        if entries.len() > RECOVERY + 1 {
            entries.select_nth_unstable_by_key(RECOVERY, Entry::rank);
            entries.truncate(RECOVERY + 1);
        }
        entries.sort_unstable_by_key(Entry::rank);
        let selected = !recover && entries.len() > SELECTION && mass(&entries[..SELECTION]) >= wanted;
        let limit = if selected { SELECTION } else { RECOVERY }.min(most);
        // Equal entries go together, so that a node's name never decides its cluster.
        if let Some(first_cut) = entries.get(limit).map(|entry| entry.share) {
            entries.truncate(entries.partition_point(|entry| entry.share > first_cut).max(1));
        }
    }

    fn inflate(&self) -> Column {
        // Relative to the largest entry, no power underflows the whole column.
        let scale = self.entries[0].share.recip();
        let power =
            |share: f32| if self.inflation == 2.0 { share * share } else { share.powf(self.inflation) };
        let inflated = self.entries.iter().map(|entry| Entry { share: power(entry.share * scale), ..*entry });
        let mut column = Column::with_capacity(self.entries.len());
        column.extend(inflated.take_while(|entry| entry.share >= NEGLIGIBLE_PRODUCT));
        column.shrink_to_fit();
        normalise(&mut column);
        column
    }
}
