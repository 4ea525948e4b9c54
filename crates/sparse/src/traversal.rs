//! Breadth-first search of an undirected graph, given by the neighbours of each node.

/// A breadth-first search of every connected component, each from its lowest node.
pub struct Traversal {
    /// All nodes, in the order of their discovery.
    pub nodes: Vec<u32>,
    /// The index in `nodes` at which each component starts, and then the node count.
    pub component_offsets: Vec<usize>,
    /// The largest number of nodes at one distance from their component's root. Every level is a vertex separator.
    pub max_level_width: usize,
}

impl Traversal {
    /// Searches the graph on `node_count` nodes in which `neighbors` yields the nodes adjacent to its argument.
    pub fn new<I: IntoIterator<Item = u32>>(
        node_count: usize,
        mut neighbors: impl FnMut(usize) -> I,
    ) -> Self {
        let (mut visited, mut nodes) = (vec![false; node_count], Vec::with_capacity(node_count));
        let mut visit = |node: u32| !std::mem::replace(&mut visited[node as usize], true);
        let (mut component_offsets, mut max_level_width) = (vec![0], 0);
        for root in 0..node_count as u32 {
            if !visit(root) {
                continue;
            }
            let mut level = nodes.len()..nodes.len() + 1;
            nodes.push(root);
            while !level.is_empty() {
                max_level_width = max_level_width.max(level.len());
                for index in level.clone() {
                    let adjacent = neighbors(nodes[index] as usize).into_iter();
                    adjacent.filter(|&node| visit(node)).for_each(|node| nodes.push(node));
                }
                level = level.end..nodes.len();
            }
            component_offsets.push(nodes.len());
        }
        Self { nodes, component_offsets, max_level_width }
    }

    /// The nodes of each component, in the order of their discovery.
    pub fn components(&self) -> impl Iterator<Item = &[u32]> {
        self.component_offsets.array_windows().map(|&[start, end]| &self.nodes[start..end])
    }
}

/// The connected components of the graph of [`Traversal::new`]. Each ascends, and they are ordered by lowest node.
pub fn connected_components<I: IntoIterator<Item = u32>>(
    node_count: usize,
    neighbors: impl FnMut(usize) -> I,
) -> Vec<Vec<u32>> {
    let mut components: Vec<_> = Traversal::new(node_count, neighbors).components().map(Vec::from).collect();
    components.iter_mut().for_each(|nodes| nodes.sort_unstable());
    components
}
