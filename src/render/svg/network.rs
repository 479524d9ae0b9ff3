//! Draws layers on a ring, or on a graph whose nodes have no places of their own.

use super::drawing::{Drawing, Spot};
use super::marks;
use super::style::{Anchor, CELL, Font, PAPER, Pen, TINTS};
use crate::render::layer::{Layer, Source};
use crate::render::picture::is_drawn;
use crate::render::text::cell_text;
use crate::value::{Board, Shape, Value};
use std::collections::{BTreeSet, VecDeque};
use std::f64::consts::{PI, TAU};

/// A larger graph stays on a circle, as each round of its layout takes every pair of nodes.
const MOST_ARRANGED: usize = 300;
const ROUNDS: usize = 100;

/// `None` unless every layer is over the nodes or the edges of one ring or graph.
pub fn draw(layers: &[Layer]) -> Option<Drawing> {
    let board = layers.first()?.board().filter(|board| matches!(board.shape(), Shape::Ring | Shape::Graph))?;
    if !layers.iter().all(|layer| layer.board().is_some_and(|other| other.cells() == board.cells())) {
        return None;
    }
    let is_filled = |value: &Value| !matches!(value, Value::Blank | Value::Bool(false));
    let topmost = |node: usize| {
        let values = layers.iter().filter(|layer| !layer.is_over_edges());
        values.map(|layer| (&layer.map.values()[node], layer.source)).find(|(value, _)| is_filled(value))
    };
    let nodes: Vec<_> = (0..board.len()).map(topmost).collect();
    let values: BTreeSet<_> = nodes.iter().flatten().map(|&(value, _)| value).collect();
    let (font_size, widest) = marks::fit(values.iter().copied(), 0.7 * CELL);
    let radius = (0.45 * CELL).max(widest / 2.0 + 4.0);
    let spots = arrange(board, radius);

    let mut canvas = Drawing::default();
    let links = board.pairs().ok()?.iter().map(|&(from, to)| [spots[from as usize], spots[to as usize]]);
    canvas.lines(links, Pen::LINK);
    for layer in layers.iter().rev().filter(|layer| layer.is_over_edges()) {
        for (edge, value) in layer.map.values().iter().enumerate().filter(|(_, value)| is_drawn(value)) {
            let (from, to) = layer.map.board()?.ends(edge)?;
            let pen = Pen::new(marks::colour(layer.source), 3.0);
            marks::edge(&mut canvas, [spots[from], spots[to]], value, layer.source, pen);
        }
    }
    // Where a few values recur, as in a colouring, each has a tint.
    let is_tinted = values.len() <= TINTS.len() && values.len() < nodes.iter().flatten().count();
    for (node, &spot) in nodes.iter().zip(&spots) {
        let fill = match *node {
            None | Some((_, Source::Denied)) => PAPER,
            Some((Value::Bool(_), source)) => marks::colour(source),
            Some((value, _)) if is_tinted => TINTS[values.iter().take_while(|&&other| other != value).count()],
            Some(_) => PAPER,
        };
        canvas.circle(spot, radius, fill, Some(Pen::OUTLINE));
        match *node {
            Some((_, Source::Denied)) => marks::cross(&mut canvas, spot),
            None | Some((Value::Bool(_), _)) => {}
            Some((value, source)) => canvas.text(spot, &cell_text(value), marks::font(source, font_size)),
        }
    }
    if board.shape() == Shape::Graph {
        (0..board.len()).for_each(|node| draw_name(&mut canvas, board, node, &spots, radius));
    }
    Some(canvas)
}

/// Beside the node, in the widest angle between its edges.
fn draw_name(canvas: &mut Drawing, board: &Board, node: usize, spots: &[Spot], radius: f64) {
    let (x, y) = spots[node];
    let angle_to = |other: usize| (spots[other].1 - y).atan2(spots[other].0 - x);
    let mut angles: Vec<_> = board.adjacent(node).into_iter().map(angle_to).collect();
    angles.sort_by(f64::total_cmp);
    angles.extend(angles.first().map(|first| first + TAU));
    let widest = angles.windows(2).max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
    let (down, across) = widest.map_or(PI / 2.0, |gap| gap[0].midpoint(gap[1])).sin_cos();
    let anchor = match across {
        ..-0.4 => Anchor::End,
        ..0.4 => Anchor::Middle,
        _ => Anchor::Start,
    };
    let spot = (x + across * (radius + 5.0), y + down * (radius + 11.0));
    canvas.text(spot, &board.cells()[node].to_string(), Font::CAPTION.anchored(anchor));
}

/// Clockwise round a circle from its top. A graph's nodes then move until their distances are like those along its
/// edges, by stress majorisation.
fn arrange(board: &Board, radius: f64) -> Vec<Spot> {
    let is_ring = board.shape() == Shape::Ring;
    let count = if is_ring { board.size().1 } else { board.len() };
    let spacing = radius * if is_ring { 2.8 } else { 5.0 };
    let reach = spacing / 2.0 / (PI / count.max(2) as f64).sin();
    let on_circle = |node: usize| {
        let place = if is_ring { board.point(node).1 as usize - 1 } else { node };
        let (across, up) = (TAU * place as f64 / count as f64).sin_cos();
        (reach * across, -reach * up)
    };
    let mut spots: Vec<_> = (0..board.len()).map(on_circle).collect();
    if is_ring || !(2..=MOST_ARRANGED).contains(&count) {
        return spots;
    }
    let steps: Vec<_> = (0..count).map(|node| steps_from(board, node)).collect();
    let apart = steps.iter().flatten().flatten().max().map_or(1, |&most| most / 2 + 1);
    for node in (0..count).cycle().take(ROUNDS * count) {
        let (mut x, mut y, mut total) = (0.0, 0.0, 0.0);
        for other in (0..count).filter(|&other| other != node) {
            let wanted = spacing * f64::from(steps[node][other].unwrap_or(apart));
            let (across, down) = (spots[node].0 - spots[other].0, spots[node].1 - spots[other].1);
            let (stretch, weight) = (wanted / across.hypot(down).max(1.0), wanted.powi(-2));
            x += weight * (spots[other].0 + stretch * across);
            y += weight * (spots[other].1 + stretch * down);
            total += weight;
        }
        spots[node] = (x / total, y / total);
    }
    // In a dense graph every node wants to be next to every other, so the whole is enlarged until none overlap.
    let gaps = (0..count).flat_map(|a| (0..a).map(move |b| (a, b)));
    let least = gaps.map(|(a, b)| (spots[a].0 - spots[b].0).hypot(spots[a].1 - spots[b].1)).fold(spacing, f64::min);
    let scale = (0.8 * spacing / least).clamp(1.0, 8.0);
    spots.iter().map(|(x, y)| (x * scale, y * scale)).collect()
}

fn steps_from(board: &Board, start: usize) -> Vec<Option<u32>> {
    let (mut steps, mut queue) = (vec![None; board.len()], VecDeque::from([(start, 0)]));
    while let Some((node, distance)) = queue.pop_front() {
        if steps[node].is_none() {
            steps[node] = Some(distance);
            queue.extend(board.adjacent(node).into_iter().map(|next| (next, distance + 1)));
        }
    }
    steps
}
