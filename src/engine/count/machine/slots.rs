//! Where in a state each node of a graph is kept, for as long as it is on the frontier.

pub struct Slots {
    pub of_node: Vec<usize>,
    pub count: usize,
    /// For each place, the nodes that are first touched there.
    pub entering: Vec<Vec<usize>>,
    /// For each place, the slots of the nodes that are last touched there.
    pub leaving: Vec<Vec<usize>>,
}

impl Slots {
    /// `touches` are pairs of a node and a place. A node that is never touched comes and goes at the first place.
    pub fn new(nodes: usize, places: usize, touches: impl IntoIterator<Item = (u32, usize)>) -> Self {
        let mut spans = vec![None; nodes];
        for (node, place) in touches {
            let span: &mut (usize, usize) = spans[node as usize].get_or_insert((place, place));
            *span = (span.0.min(place), span.1.max(place));
        }
        let (mut entering, mut leaving) = (vec![vec![]; places], vec![vec![]; places]);
        for (node, span) in spans.iter().enumerate() {
            entering[span.map_or(0, |span| span.0)].push(node);
        }
        let (mut of_node, mut count, mut free) = (vec![0; nodes], 0, vec![]);
        for (place, nodes) in entering.iter().enumerate() {
            for &node in nodes {
                of_node[node] = free.pop().unwrap_or(count);
                count = count.max(of_node[node] + 1);
                leaving[spans[node].map_or(0, |span| span.1)].push(of_node[node]);
            }
            free.extend(&leaving[place]);
        }
        Self { of_node, count, entering, leaving }
    }
}
