//! The helper variables and literals that hold terms.

use super::{Lowered, Lowering};
use crate::compile::term::{Id, Node, Sort};
use crate::eval::deeper;
use crate::int_set::IntSet;
use crate::model::{Lit, Mode, Origin, Relation, Shape, Var};

impl Lowering {
    /// A variable that always equals the term's code.
    pub fn var(&mut self, id: Id) -> Lowered<Var> {
        if let Node::Unknown(var) = self.terms[id].node {
            return Ok(var);
        }
        if let Some(&var) = self.vars.get(&id) {
            return Ok(var);
        }
        self.terms.effort.check()?;
        let var = deeper(|| self.new_var(id))?;
        self.vars.insert(id, var);
        Ok(var)
    }

    fn new_var(&mut self, id: Id) -> Lowered<Var> {
        match (&self.terms[id].node, self.terms.fixed(id)) {
            (_, Some(value)) => return Ok(self.constant(value)),
            (Node::Sum(terms, 0), _) if matches!(terms[..], [(1, _)]) => return self.var(terms[0].1),
            (Node::Table(..), _) => {}
            (&Node::Remainder(of, divisor), _) => {
                if let Some(digit) = self.terms.fixed(divisor).and_then(|base| self.terms.last_digit(of, base)) {
                    return self.var(digit);
                }
            }
            _ if self.terms[id].sort == Sort::Truth => return self.truth_var(id),
            _ => {}
        }
        if let Some(var) = self.tabulated_var(id)? {
            return Ok(var);
        }
        let result = self.helper(self.terms[id].range.clone());
        self.vars.insert(id, result);
        self.define_helper(id, result)?;
        Ok(result)
    }

    /// Makes a helper equal a term.
    fn define_helper(&mut self, id: Id, result: Var) -> Lowered<()> {
        match self.terms[id].node.clone() {
            Node::Sum(terms, constant) => {
                let step = self.step_of_running_total(id)?;
                let mut sum = step.map_or_else(|| self.linear(&terms, Relation::Equal, -constant), Ok)?;
                sum.terms.push((-1, result));
                self.define(Shape::Linear(sum));
            }
            Node::Abs(of) => {
                let opposite = self.terms.sum([(-1, of)], 0).expect("it is as wide as its opposite");
                let items = vec![self.var(of)?, self.var(opposite)?];
                self.define(Shape::Extreme { largest: true, items, result });
            }
            Node::Product(a, b) => {
                let (left, right) = (self.var(a)?, self.var(b)?);
                self.define(Shape::Product { left, right, result });
            }
            Node::Quotient(dividend, divisor) => self.define_quotient(id, dividend, divisor)?,
            Node::Remainder(dividend, divisor) => {
                let quotient = self.terms.quotient(dividend, divisor).expect("a remainder has a quotient");
                let multiple = self.terms.product(quotient, divisor).expect("it is near the dividend");
                self.var(quotient)?;
                let sum = self.linear(&[(1, dividend), (-1, multiple), (-1, id)], Relation::Equal, 0)?;
                self.define(Shape::Linear(sum));
            }
            Node::Digit { of, base, place } => self.define_digits(id, of, base, place)?,
            Node::Extreme { largest, items } => {
                let items = self.vars_of(&items)?;
                self.define(Shape::Extreme { largest, items, result });
            }
            Node::Element(index, items) => self.define_element(id, index, &items)?,
            Node::First(truths) => self.define_first(id, &truths)?,
            Node::Table(inputs, table) => self.define_table(&inputs, table, result)?,
            Node::Region { .. } => {
                let region = self.region(id, result)?;
                self.define(region);
            }
            Node::RegionOrZero { when, region } => {
                let (when, region) = (self.lit(when)?, self.region(region, result)?);
                self.add(region, Mode::If(when), Origin::Definition);
                self.define(Shape::Clause(vec![when, Lit::is(result, 0)]));
            }
            other => unreachable!("{other:?} needs no helper"),
        }
        Ok(())
    }

    pub(super) fn vars_of(&mut self, ids: &[Id]) -> Lowered<Vec<Var>> {
        ids.iter().map(|&id| self.var(id)).collect()
    }

    pub(super) fn lits_of(&mut self, ids: &[Id]) -> Lowered<Vec<Lit>> {
        ids.iter().map(|&id| self.lit(id)).collect()
    }

    fn truth_var(&mut self, id: Id) -> Lowered<Var> {
        let lit = self.lit(id)?;
        if lit == Lit::is(lit.var, 1) && *self.model.domain(lit.var) == IntSet::range(0, 1) {
            return Ok(lit.var);
        }
        Ok(self.reified(Shape::Clause(vec![lit])).var)
    }

    /// A new literal that holds exactly when the shape does.
    pub(super) fn reified(&mut self, shape: Shape) -> Lit {
        let lit = Lit::is(self.helper(IntSet::range(0, 1)), 1);
        self.add(shape, Mode::Iff(lit), Origin::Definition);
        lit
    }

    /// A literal that holds exactly when the truth does.
    pub(super) fn lit(&mut self, id: Id) -> Lowered<Lit> {
        if let Some(lit) = self.ready_lit(id) {
            return Ok(lit);
        }
        self.terms.effort.check()?;
        let lit = deeper(|| self.new_lit(id))?;
        self.lits.insert(id, lit);
        Ok(lit)
    }

    /// The literal for a truth that needs no new helper.
    pub(super) fn ready_lit(&self, id: Id) -> Option<Lit> {
        let direct = match &self.terms[id].node {
            Node::Unknown(var) => Some(Lit::is(*var, 1)),
            Node::In(base, set) => match self.terms[*base].node {
                Node::Unknown(var) => self.as_lit(*base, var, set),
                _ => None,
            },
            _ => None,
        };
        direct.or_else(|| self.lits.get(&id).copied())
    }

    fn new_lit(&mut self, id: Id) -> Lowered<Lit> {
        if let Some(value) = self.terms.fixed(id) {
            return Ok(Lit::is(self.constant(1), value));
        }
        if let Some(test) = self.as_test_of_joint(id) {
            return self.lit(test);
        }
        Ok(match self.terms[id].node.clone() {
            Node::In(base, _) if self.terms[base].sort == Sort::Truth => !self.lit(base)?,
            Node::In(base, set) => self.membership_lit(id, base, &set)?,
            Node::All(parts) => {
                let denials = self.lits_of(&parts)?.into_iter().map(|lit| !lit).collect();
                let lit = Lit::is(self.helper(IntSet::range(0, 1)), 1);
                self.add(Shape::Clause(denials), Mode::Iff(!lit), Origin::Definition);
                lit
            }
            Node::Leads { map, anchor } => self.leads(map, anchor)?,
            Node::Together { map, anchor, cell } => self.together(map, (anchor, cell))?,
            Node::Inside { map, edge } => {
                self.together(map, self.terms.maps[map as usize].graph.edges[edge as usize])?
            }
            Node::Congruent(anchors, motions) => self.congruent(anchors, motions)?,
            Node::Predicate(number) => {
                if let Some(truth) = self.spelt_out(number)? {
                    return self.lit(truth);
                }
                let shape = self.predicate(number, false)?;
                self.reified(shape)
            }
            Node::Table(inputs, table) => {
                let shape = self.allowed_rows(&inputs, table, &IntSet::single(1))?;
                self.reified(shape)
            }
            _ => Lit::is(self.var(id)?, 1),
        })
    }

    fn membership_lit(&mut self, id: Id, base: Id, set: &IntSet) -> Lowered<Lit> {
        let denial = self.terms.not(id);
        if let Some(&lit) = self.lits.get(&denial) {
            return Ok(!lit);
        }
        if let Some(test) = self.capped_test(base, set) {
            return self.lit(test);
        }
        if let Some((unknown, values)) =
            self.terms.as_filter(id, super::table::LARGEST_FUNCTION).filter(|filter| filter.0 != base)
        {
            let filter = self.terms.within(unknown, &values);
            return self.lit(filter);
        }
        if let Some([(sign, relation, total)]) = self.relations(base, set).as_deref() {
            let sum = self.linear(&[(*sign, base)], *relation, *total)?;
            return Ok(self.reified(Shape::Linear(sum)));
        }
        let var = self.var(base)?;
        Ok(self.as_lit(base, var, set).unwrap_or_else(|| self.reified(Shape::In(var, set.clone()))))
    }

    /// What is left over lies between 0 and the divisor.
    fn define_quotient(&mut self, quotient: Id, dividend: Id, divisor: Id) -> Lowered<()> {
        let multiple = self.terms.product(quotient, divisor).expect("it is near the dividend");
        for sign in [1, -1] {
            let side = if sign > 0 { IntSet::range(1, i64::MAX) } else { IntSet::range(i64::MIN, -1) };
            let applies = self.terms.within(divisor, &side);
            if applies == Id::FALSE {
                continue;
            }
            let mode = if applies == Id::TRUE { Mode::Always } else { Mode::If(self.lit(applies)?) };
            let not_negative = self.linear(&[(-sign, dividend), (sign, multiple)], Relation::AtMost, 0)?;
            let below_divisor =
                self.linear(&[(sign, dividend), (-sign, multiple), (-sign, divisor)], Relation::AtMost, -1)?;
            self.add(Shape::Linear(not_negative), mode, Origin::Definition);
            self.add(Shape::Linear(below_divisor), mode, Origin::Definition);
        }
        Ok(())
    }

    /// One equation gives all the digits of a number.
    fn define_digits(&mut self, digit: Id, of: Id, base: i64, own_place: u32) -> Lowered<()> {
        let mut parts = vec![(-1, of)];
        for place in 0..=self.terms[of].range.max().max(1).ilog(base) {
            let other = self.terms.digit(of, base, place).expect("its fellow digit fits");
            if matches!(self.terms[other].node, Node::Digit { of: own, .. } if own == of)
                && !self.vars.contains_key(&other)
            {
                let var = self.helper(self.terms[other].range.clone());
                self.vars.insert(other, var);
            }
            parts.push((base.pow(place), other));
        }
        // A number that was narrowed after its digits were made may no longer have this one.
        if parts[1..].iter().all(|part| part.1 != digit) {
            let now = self.terms.digit(of, base, own_place).expect("it fitted before");
            let same = self.linear(&[(1, digit), (-1, now)], Relation::Equal, 0)?;
            self.define(Shape::Linear(same));
        }
        if !self.define_by_columns(of, base, &parts[1..].iter().map(|part| part.1).collect::<Vec<_>>())? {
            let sum = self.linear(&parts, Relation::Equal, 0)?;
            self.define(Shape::Linear(sum));
        }
        Ok(())
    }

    fn define_element(&mut self, id: Id, index: Id, items: &[(i64, Id)]) -> Lowered<()> {
        // Only a term that fits a sum of its own leaves room for another beside it.
        if self.is_choice_of_sums(index, items) && self.terms.as_integer(id).is_some() {
            let chosen = self.lit(index)?;
            for &(key, item) in items {
                let same = self.linear(&[(1, id), (-1, item)], Relation::Equal, 0)?;
                self.add(Shape::Linear(same), Mode::If(if key == 1 { chosen } else { !chosen }), Origin::Definition);
            }
            return Ok(());
        }
        let result = self.var(id)?;
        let shape = self.element(index, items, result)?;
        self.define(shape);
        Ok(())
    }

    pub(super) fn is_choice_of_sums(&self, index: Id, items: &[(i64, Id)]) -> bool {
        let is_sum = |item: &(i64, Id)| matches!(self.terms[item.1].node, Node::Sum(..));
        self.terms[index].sort == Sort::Truth && items.iter().any(is_sum)
    }

    pub(super) fn element(&mut self, index: Id, items: &[(i64, Id)], result: Var) -> Lowered<Shape> {
        let index = self.var(index)?;
        let items = items.iter().map(|&(key, item)| Ok((key, self.var(item)?))).collect::<Lowered<_>>()?;
        Ok(Shape::Element { index, items, result })
    }

    fn define_first(&mut self, id: Id, truths: &[Id]) -> Lowered<()> {
        let (position, lits) = (self.var(id)?, self.lits_of(truths)?);
        let only_one = self.notes.exclude_each_other(&self.terms, truths);
        for (at, lit) in (0..).zip(lits) {
            self.define(Shape::Clause(vec![!Lit::is(position, at), lit]));
            self.define(Shape::Clause(vec![!lit, Lit::at_most(position, at)]));
            if only_one {
                self.add(Shape::Clause(vec![!lit, Lit::is(position, at)]), Mode::Always, Origin::Implied);
            }
        }
        Ok(())
    }
}
