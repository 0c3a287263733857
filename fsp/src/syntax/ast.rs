//! The shape of a parsed model.

use crate::Span;

/// A name as written, and where.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum ExprKind {
    Number(i32),
    Name(String),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    /// Applied left to right. Flat, so that a long sum is not a deep tree.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    Quote(Label),
    Count(Label),
    Pick(Label, Box<Expr>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// Stands for the cross product of its parts.
#[derive(Debug)]
pub struct Label {
    pub parts: Vec<Part>,
    pub span: Span,
}

#[derive(Debug)]
pub enum Part {
    Word(String),
    Value(Expr),
    /// Each member of the domain, which the variable then names.
    Each(Option<Name>, Box<Domain>),
}

#[derive(Debug)]
pub enum Domain {
    Set(Set),
    Difference(Set, Set),
    NamedRange(Name),
    Range(Expr, Expr),
}

#[derive(Debug)]
pub enum Set {
    Named(Name),
    Listed(Vec<Label>),
}

#[derive(Debug)]
pub enum Declaration {
    Const(Name, Expr),
    Range(Name, Expr, Expr),
    Set(Name, Set),
    Process(Box<Process>),
    Composite(Box<Composite>),
    Progress(Progress),
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Modifiers {
    pub deterministic: bool,
    pub minimal: bool,
    pub compose: bool,
    pub property: bool,
}

/// What processes and composites both begin with.
#[derive(Debug)]
pub struct Head {
    pub modifiers: Modifiers,
    pub name: Name,
    pub parameters: Vec<(Name, Expr)>,
}

#[derive(Debug)]
pub struct Process {
    pub head: Head,
    /// The first is the start.
    pub locals: Vec<LocalDefinition>,
    pub extension: Option<Set>,
    pub relabel: Vec<Pair>,
    pub hiding: Option<Hiding>,
}

#[derive(Debug)]
pub struct LocalDefinition {
    pub name: Name,
    pub indices: Option<Label>,
    pub body: Local,
}

#[derive(Debug)]
pub enum Local {
    /// `First(1);Second;Name[index]`, where there is usually nothing before the name.
    Reference {
        after: Vec<Call>,
        name: Name,
        indices: Vec<Expr>,
    },
    If(Box<(Expr, Local, Option<Local>)>),
    Choices(Vec<Choice>),
}

#[derive(Debug)]
pub struct Choice {
    pub guard: Option<Expr>,
    pub actions: Vec<Label>,
    pub then: Local,
}

/// A top-level process or composite, by name.
#[derive(Debug)]
pub struct Call {
    pub name: Name,
    pub arguments: Vec<Expr>,
}

#[derive(Debug)]
pub struct Composite {
    pub head: Head,
    pub body: Body,
    pub priority: Option<Priority>,
    pub hiding: Option<Hiding>,
}

#[derive(Debug)]
pub enum Body {
    If(Box<(Expr, Body, Option<Body>)>),
    Forall(Label, Box<Body>),
    Term(Box<Term>),
}

/// `sharing::prefix:operand/relabel`
#[derive(Debug)]
pub struct Term {
    pub sharing: Option<Label>,
    pub prefix: Option<Label>,
    pub operand: Operand,
    pub relabel: Vec<Pair>,
}

#[derive(Debug)]
pub enum Operand {
    Call(Call),
    Parallel(Vec<Body>),
}

#[derive(Debug)]
pub enum Pair {
    Rename { new: Label, old: Label },
    Forall(Label, Vec<Pair>),
}

#[derive(Debug)]
pub struct Priority {
    pub high: bool,
    pub set: Set,
}

#[derive(Debug)]
pub struct Hiding {
    /// `@`: the set is what stays visible.
    pub interface: bool,
    pub set: Set,
}

#[derive(Debug)]
pub struct Progress {
    pub name: Name,
    pub indices: Option<Label>,
    pub condition: Option<Label>,
    pub wanted: Label,
}
