//! An ordered partition of a graph's nodes into cells, and colour refinement on it.

use crate::bits::mix;
use crate::engine::lists::Lists;

/// The node at the other end of an edge, and the edge's label as it reads from this end.
pub type Link = (u32, u64);

/// A cell is named by its first position. An automorphism that maps the nodes singled out in one partition to those of
/// another maps each cell to the cell of the same name.
#[derive(Clone)]
pub struct Partition {
    /// Cell by cell.
    pub nodes: Vec<u32>,
    /// By node.
    positions: Vec<u32>,
    pub cells: Vec<u32>,
    /// By cell.
    ends: Vec<u32>,
    /// A digest of all the splits so far, which two partitions must share if they are to match.
    pub trace: u64,
}

/// Room for refining, which is all zeros between calls.
pub struct Refiner<'a> {
    links: &'a Lists<Link>,
    /// By node, a digest of its edges into the cell at hand.
    keys: Vec<u64>,
    /// By cell.
    is_queued: Vec<bool>,
    /// Edges followed and nodes moved.
    pub work: u64,
}

impl Partition {
    pub fn cell(&self, cell: u32) -> &[u32] {
        &self.nodes[cell as usize..self.ends[cell as usize] as usize]
    }

    /// The nodes that nothing has yet told from this one, itself included.
    pub fn peers(&self, node: u32) -> &[u32] {
        self.cell(self.cells[node as usize])
    }

    fn put(&mut self, node: u32, position: u32) {
        let (from, other) = (self.positions[node as usize], self.nodes[position as usize]);
        self.nodes.swap(from as usize, position as usize);
        (self.positions[other as usize], self.positions[node as usize]) = (from, position);
    }

    /// Makes a new cell at the end of an old one for each key. Gives the cells that the old one has become.
    fn split(&mut self, cell: u32, keyed: &[(u32, u64, u32)]) -> Vec<u32> {
        let mut position = self.ends[cell as usize] - keyed.len() as u32;
        let mut pieces = Vec::from_iter((position > cell).then_some(cell));
        self.ends[cell as usize] = position;
        for piece in keyed.chunk_by(|a, b| a.1 == b.1) {
            let start = position;
            for &(_, _, node) in piece {
                self.put(node, position);
                self.cells[node as usize] = start;
                position += 1;
            }
            self.ends[start as usize] = position;
            self.trace = mix(self.trace ^ piece[0].1).wrapping_add(start.into());
            pieces.push(start);
        }
        pieces
    }
}

impl<'a> Refiner<'a> {
    pub fn new(links: &'a Lists<Link>) -> Self {
        Self { links, keys: vec![0; links.len()], is_queued: vec![false; links.len()], work: 0 }
    }

    pub fn by_colour(&mut self, colours: &[u64]) -> Partition {
        let (all, size) = ((0..colours.len() as u32).collect::<Vec<_>>(), colours.len());
        let (cells, ends) = (vec![0; size], vec![size as u32; size]);
        let mut partition = Partition { nodes: all.clone(), positions: all, cells, ends, trace: 0 };
        let mut keyed: Vec<_> = (0..).zip(colours).map(|(node, &colour)| (0, colour, node)).collect();
        keyed.sort_unstable();
        let cells = if size == 0 { vec![] } else { partition.split(0, &keyed) };
        self.refine(&mut partition, cells);
        partition
    }

    pub fn singling_out(&mut self, partition: &Partition, node: u32) -> Partition {
        let (mut partition, cell) = (partition.clone(), partition.cells[node as usize]);
        self.work += partition.nodes.len() as u64 / 2;
        let single = partition.split(cell, &[(cell, 0, node)]).pop();
        self.refine(&mut partition, Vec::from_iter(single));
        partition
    }

    /// Splits cells until the nodes of each have like edges into every other. Hopcroft's rule spares the largest piece.
    fn refine(&mut self, partition: &mut Partition, mut queue: Vec<u32>) {
        for &cell in &queue {
            self.is_queued[cell as usize] = true;
        }
        let mut touched = vec![];
        while let Some(splitter) = queue.pop() {
            self.is_queued[splitter as usize] = false;
            for &node in partition.cell(splitter) {
                self.work += 4 + self.links[node as usize].len() as u64;
                for &(other, label) in self.links[node as usize].iter().filter(|link| partition.peers(link.0).len() > 1)
                {
                    let key = &mut self.keys[other as usize];
                    touched.extend((*key == 0).then_some((partition.cells[other as usize], 0, other)));
                    *key = key.wrapping_add(mix(label) << 1) | 1;
                }
            }
            for entry in &mut touched {
                entry.1 = std::mem::take(&mut self.keys[entry.2 as usize]);
            }
            touched.sort_unstable();
            self.work += 8 * touched.len() as u64;
            for keyed in touched.chunk_by(|a, b| a.0 == b.0) {
                let (cell, pieces) = (keyed[0].0, partition.split(keyed[0].0, keyed));
                let largest = pieces.iter().copied().max_by_key(|&piece| partition.cell(piece).len());
                let spared = if self.is_queued[cell as usize] { Some(cell) } else { largest };
                for piece in pieces.into_iter().filter(|&piece| Some(piece) != spared) {
                    self.is_queued[piece as usize] = true;
                    queue.push(piece);
                }
            }
            touched.clear();
        }
    }
}
