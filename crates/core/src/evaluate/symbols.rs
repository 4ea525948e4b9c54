//! Gene symbols, from whichever input has them.

use asmodel_evaluation::Curated;

use crate::result::Clustering;

/// Fills in each missing symbol from the annotations, or else from another network of the same species.
pub(super) fn enter(result: &mut Clustering, curated: &[Curated]) {
    for annotations in curated.iter().filter_map(|curated| curated.annotations.as_ref()) {
        let symbols = annotations.nodes().zip(&mut result.symbols[annotations.nodes()]);
        for (node, symbol) in symbols.filter(|(_, symbol)| symbol.is_empty()) {
            symbol.push_str(annotations.symbol(node as u32).unwrap_or_default());
        }
    }
    // A representative comes before its copies, so it gathers a symbol on the way down and hands it out on the way up.
    let order = result.symbols.len();
    let first = |node: usize| result.identities.representatives()[node] as usize;
    let down = (0..order).map(|node| (node, first(node)));
    for (from, to) in down.chain((0..order).map(|node| (first(node), node))) {
        if result.symbols[to].is_empty() {
            result.symbols[to] = result.symbols[from].clone();
        }
    }
}
