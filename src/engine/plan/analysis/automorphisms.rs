//! Automorphisms of a coloured graph, by colour refinement and individualisation.

use super::super::packing::mix;
use crate::stop::{Stop, Stopped};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::hash::{BuildHasher, Hash};

/// The edges followed before settling for the automorphisms found so far.
const WORK: usize = 1 << 25;

pub type Permutation = Vec<usize>;

/// The first nodes are the *points*, whose permutations are wanted.
pub struct Graph {
    points: usize,
    colours: Vec<u64>,
    /// Two nodes and a label.
    edges: Vec<(usize, usize, u64)>,
}

/// A colouring, and the class of points that is split next.
struct Stage {
    colours: Vec<u64>,
    class: Vec<usize>,
}

impl Graph {
    pub fn new(points: usize) -> Self {
        Graph { points, colours: vec![0; points], edges: vec![] }
    }

    pub fn add_node(&mut self, colour: &impl Hash) -> usize {
        self.colours.push(mix(FxBuildHasher.hash_one(colour)));
        self.colours.len() - 1
    }

    pub fn join(&mut self, a: usize, b: usize, label: &impl Hash) {
        self.edges.push((a, b, mix(FxBuildHasher.hash_one(label))));
    }

    /// Generators, maybe of a subgroup only. Colours are hashes, so `prove` has the last word on each.
    pub fn automorphisms(&self, prove: &dyn Fn(&[usize]) -> bool, stop: &Stop) -> Result<Vec<Permutation>, Stopped> {
        let mut search = Search { graph: self, prove, stop, work: 0, stages: vec![], generators: vec![] };
        match search.run() {
            Ok(()) | Err(Stopped::Budget) => stop.check().map(|()| search.generators),
            Err(reason) => Err(reason),
        }
    }
}

struct Search<'a> {
    graph: &'a Graph,
    prove: &'a dyn Fn(&[usize]) -> bool,
    stop: &'a Stop,
    work: usize,
    /// The colourings reached by always singling out a class's first point. In the last, all points differ.
    stages: Vec<Stage>,
    generators: Vec<Permutation>,
}

impl Search<'_> {
    fn run(&mut self) -> Result<(), Stopped> {
        let mut colours = self.refined(self.graph.colours.clone())?;
        while let Some(class) = self.largest_class(&colours) {
            let next = self.singling_out(&colours, class[0])?;
            self.stages.push(Stage { colours, class });
            colours = next;
        }
        self.stages.push(Stage { colours, class: vec![] });
        for depth in (0..self.stages.len()).rev() {
            let Stage { colours, class } = &self.stages[depth];
            let (colours, class) = (colours.clone(), class.clone());
            for &point in class.iter().skip(1) {
                if !self.orbit(class[0]).contains(&point) {
                    let generator = self.complete(&colours, point, depth + 1)?;
                    self.generators.extend(generator);
                }
            }
        }
        Ok(())
    }

    /// An automorphism that takes the stage at `depth` to `colours` with `point` singled out.
    fn complete(&mut self, colours: &[u64], point: usize, depth: usize) -> Result<Option<Permutation>, Stopped> {
        let colours = self.singling_out(colours, point)?;
        let (stage, points) = (&self.stages[depth], self.graph.points);
        let signature = |colours: &[u64]| colours.iter().fold(0, |sum: u64, &colour| sum.wrapping_add(colour));
        if signature(&colours) != signature(&stage.colours) {
            return Ok(None);
        }
        let Some(&first) = stage.class.first() else {
            let by_colour: FxHashMap<u64, usize> = colours[..points].iter().copied().zip(0..).collect();
            let images: Option<Permutation> =
                stage.colours[..points].iter().map(|colour| by_colour.get(colour).copied()).collect();
            return Ok(images.filter(|images| (self.prove)(images)));
        };
        let wanted = stage.colours[first];
        for point in (0..points).filter(|&point| colours[point] == wanted) {
            if let Some(found) = self.complete(&colours, point, depth + 1)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn orbit(&self, point: usize) -> FxHashSet<usize> {
        let (mut orbit, mut pending) = (FxHashSet::default(), vec![point]);
        while let Some(point) = pending.pop() {
            if orbit.insert(point) {
                pending.extend(self.generators.iter().map(|generator| generator[point]));
            }
        }
        orbit
    }

    /// None if no two points share a colour.
    fn largest_class(&self, colours: &[u64]) -> Option<Vec<usize>> {
        let mut points: Vec<usize> = (0..self.graph.points).collect();
        points.sort_by_key(|&point| colours[point]);
        let largest = points.chunk_by(|&a, &b| colours[a] == colours[b]).max_by_key(|class| class.len())?;
        (largest.len() > 1).then(|| largest.to_vec())
    }

    fn singling_out(&mut self, colours: &[u64], point: usize) -> Result<Vec<u64>, Stopped> {
        let mut colours = colours.to_vec();
        colours[point] = mix(!colours[point]);
        self.refined(colours)
    }

    /// Mixes each node's colour with its neighbours' until that tells no more nodes apart.
    fn refined(&mut self, mut colours: Vec<u64>) -> Result<Vec<u64>, Stopped> {
        let mut classes = 0;
        loop {
            self.stop.check()?;
            self.work += self.graph.edges.len() + 4 * colours.len();
            if self.work > WORK {
                return Err(Stopped::Budget);
            }
            let mut next: Vec<u64> = colours.iter().map(|&colour| mix(colour)).collect();
            for &(a, b, label) in &self.graph.edges {
                next[a] = next[a].wrapping_add(mix(colours[b] ^ label));
                next[b] = next[b].wrapping_add(mix(colours[a] ^ !label));
            }
            colours = next;
            let now = colours.iter().collect::<FxHashSet<_>>().len();
            if now <= std::mem::replace(&mut classes, now) {
                return Ok(colours);
            }
        }
    }
}
