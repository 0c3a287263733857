//! What each kind of syntax adds to the outline.

use proc_macro2::{Ident, Span};
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, Pat, Visibility};

use super::{Context, Heading, Walker, clipped};
use crate::language::rust::quality::outline::{ItemKind, Role, Signature};
use crate::language::rust::quality::parameters;

fn heading<'t>(name: &'t Ident, attrs: &'t [Attribute], vis: &Visibility) -> Heading<'t> {
    Heading { name, attrs, public: matches!(vis, Visibility::Public(_)) }
}

impl Walker<'_> {
    fn declare_type(&mut self, heading: Heading, end: Span) {
        self.name(heading.name, Role::Type);
        self.item(ItemKind::Type, heading, end);
    }

    fn declare_data(&mut self, heading: Heading, end: Span) {
        let tokens = self.between(heading.name.span(), end);
        // With the keyword before the name.
        self.set_apart(tokens.start.saturating_sub(1)..tokens.end);
        self.declare_type(heading, end);
    }

    fn constant(&mut self, heading: Heading, value: &Expr, end: Span) {
        let name = heading.name;
        if !self.context.implements_trait && name != "_" {
            self.name(name, Role::Constant);
            self.item(ItemKind::Value, heading, end);
        }
        let tokens = self.lexed.index(name.span())..self.lexed.index(end);
        self.loose_code(
            format!("`{}`", clipped(name)),
            name.span().start().line,
            tokens,
            |walker| {
                walker.within(Context::default(), |walker| walker.visit_expr(value));
            },
        );
    }

    /// Reads the condition of an `if` or a `while`, whose `let`s are visible in `block`.
    fn condition(&mut self, condition: &Expr, block: &syn::Block) {
        let end = self.lexed.index(block.brace_token.span.close());
        let outer = std::mem::replace(&mut self.block_end, end);
        self.visit_expr(condition);
        self.block_end = outer;
    }

    /// Where a pattern cannot fail, a capitalised name is a variable and not a variant.
    pub(super) fn bind_surely(&mut self, pattern: &Pat) {
        match pattern {
            Pat::Type(typed) => self.bind_surely(&typed.pat),
            Pat::Ident(binding) if may_be_variant(binding) => {
                self.name(&binding.ident, Role::Variable(self.scope));
            }
            _ => {}
        }
    }
}

fn may_be_variant(binding: &syn::PatIdent) -> bool {
    binding.mutability.is_none() && binding.ident.to_string().starts_with(char::is_uppercase)
}

impl<'t> Visit<'t> for Walker<'_> {
    fn visit_attribute(&mut self, _: &'t Attribute) {}

    fn visit_item(&mut self, item: &'t syn::Item) {
        let attrs: &[Attribute] = match item {
            syn::Item::Const(item) => &item.attrs,
            syn::Item::Enum(item) => &item.attrs,
            syn::Item::Impl(item) => &item.attrs,
            syn::Item::Macro(item) => &item.attrs,
            syn::Item::Mod(item) => &item.attrs,
            syn::Item::Static(item) => &item.attrs,
            syn::Item::Struct(item) => &item.attrs,
            syn::Item::Trait(item) => &item.attrs,
            syn::Item::Type(item) => &item.attrs,
            _ => &[],
        };
        if !self.skips(attrs) {
            visit::visit_item(self, item);
        }
    }

    fn visit_item_fn(&mut self, item: &'t syn::ItemFn) {
        let heading = heading(&item.sig.ident, &item.attrs, &item.vis);
        self.function(heading, &item.sig, Some(&item.block));
    }

    fn visit_impl_item_fn(&mut self, item: &'t syn::ImplItemFn) {
        let heading = heading(&item.sig.ident, &item.attrs, &item.vis);
        self.function(heading, &item.sig, Some(&item.block));
    }

    fn visit_trait_item_fn(&mut self, item: &'t syn::TraitItemFn) {
        let public = self.context.public_trait;
        let heading = Heading { name: &item.sig.ident, attrs: &item.attrs, public };
        self.function(heading, &item.sig, item.default.as_ref());
    }

    fn visit_item_impl(&mut self, item: &'t syn::ItemImpl) {
        let owner = match &*item.self_ty {
            syn::Type::Path(ty) => ty.path.segments.last().map(|last| clipped(&last.ident)),
            _ => None,
        };
        let context =
            Context { owner, implements_trait: item.trait_.is_some(), public_trait: false };
        self.set_apart(self.between(item.impl_token.span, item.brace_token.span.open()));
        self.within(context, |walker| visit::visit_item_impl(walker, item));
    }

    fn visit_item_trait(&mut self, item: &'t syn::ItemTrait) {
        let heading = heading(&item.ident, &item.attrs, &item.vis);
        let context = Context { public_trait: heading.public, ..Context::default() };
        self.declare_type(heading, item.brace_token.span.close());
        self.within(context, |walker| visit::visit_item_trait(walker, item));
    }

    fn visit_item_mod(&mut self, item: &'t syn::ItemMod) {
        self.name(&item.ident, Role::Function);
        let heading = heading(&item.ident, &item.attrs, &item.vis);
        self.item(ItemKind::Module, heading, item.ident.span());
        visit::visit_item_mod(self, item);
    }

    fn visit_item_struct(&mut self, item: &'t syn::ItemStruct) {
        let end = match &item.fields {
            syn::Fields::Named(fields) => fields.brace_token.span.close(),
            _ => item.semi_token.as_ref().map_or(item.ident.span(), |semi| semi.span),
        };
        self.declare_data(heading(&item.ident, &item.attrs, &item.vis), end);
        visit::visit_item_struct(self, item);
    }

    fn visit_item_enum(&mut self, item: &'t syn::ItemEnum) {
        let end = item.brace_token.span.close();
        self.declare_data(heading(&item.ident, &item.attrs, &item.vis), end);
        visit::visit_item_enum(self, item);
    }

    fn visit_item_union(&mut self, item: &'t syn::ItemUnion) {
        let end = item.fields.brace_token.span.close();
        self.declare_data(heading(&item.ident, &item.attrs, &item.vis), end);
        visit::visit_item_union(self, item);
    }

    fn visit_item_type(&mut self, item: &'t syn::ItemType) {
        self.name(&item.ident, Role::Type);
        let heading = heading(&item.ident, &item.attrs, &item.vis);
        self.item(ItemKind::Value, heading, item.semi_token.span);
    }

    fn visit_item_const(&mut self, item: &'t syn::ItemConst) {
        let heading = heading(&item.ident, &item.attrs, &item.vis);
        self.constant(heading, &item.expr, item.semi_token.span);
    }

    fn visit_impl_item_const(&mut self, item: &'t syn::ImplItemConst) {
        let heading = heading(&item.ident, &item.attrs, &item.vis);
        self.constant(heading, &item.expr, item.semi_token.span);
    }

    fn visit_trait_item_const(&mut self, item: &'t syn::TraitItemConst) {
        match &item.default {
            Some((_, value)) => {
                let heading = heading(&item.ident, &item.attrs, &Visibility::Inherited);
                self.constant(heading, value, item.semi_token.span);
            }
            None => self.name(&item.ident, Role::Constant),
        }
    }

    fn visit_item_static(&mut self, item: &'t syn::ItemStatic) {
        let heading = heading(&item.ident, &item.attrs, &item.vis);
        self.constant(heading, &item.expr, item.semi_token.span);
    }

    fn visit_item_macro(&mut self, item: &'t syn::ItemMacro) {
        match &item.ident {
            Some(name) => {
                self.define_macro(heading(name, &item.attrs, &Visibility::Inherited), &item.mac);
            }
            None => self.visit_macro(&item.mac),
        }
    }

    fn visit_macro(&mut self, call: &'t syn::Macro) {
        self.call_macro(call);
    }

    fn visit_variant(&mut self, variant: &'t syn::Variant) {
        self.name(&variant.ident, Role::Type);
        visit::visit_variant(self, variant);
    }

    fn visit_field(&mut self, field: &'t syn::Field) {
        if let Some(name) = &field.ident {
            self.name(name, Role::Field);
        }
    }

    fn visit_type_param(&mut self, parameter: &'t syn::TypeParam) {
        self.name(&parameter.ident, Role::Generic);
    }

    fn visit_block(&mut self, block: &'t syn::Block) {
        let end = self.lexed.index(block.brace_token.span.close());
        let outer = std::mem::replace(&mut self.block_end, end);
        visit::visit_block(self, block);
        self.block_end = outer;
    }

    fn visit_local(&mut self, local: &'t syn::Local) {
        self.bind(&local.pat, self.lexed.index(local.semi_token.span) + 1..self.block_end);
        self.bind_surely(&local.pat);
        if let Some(init) = &local.init {
            self.visit_local_init(init);
        }
    }

    fn visit_expr_let(&mut self, test: &'t syn::ExprLet) {
        self.bind(&test.pat, self.lexed.index(test.eq_token.span)..self.block_end);
        self.visit_expr(&test.expr);
    }

    fn visit_pat_ident(&mut self, binding: &'t syn::PatIdent) {
        if !may_be_variant(binding) {
            self.name(&binding.ident, Role::Variable(self.scope));
        }
        visit::visit_pat_ident(self, binding);
    }

    fn visit_field_pat(&mut self, field: &'t syn::FieldPat) {
        // In `Point { x, y }` the names are the fields', judged where those are declared.
        if field.colon_token.is_some() {
            self.visit_pat(&field.pat);
        }
    }

    fn visit_expr_if(&mut self, choice: &'t syn::ExprIf) {
        self.condition(&choice.cond, &choice.then_branch);
        self.branch(choice.if_token.span, |walker| walker.visit_block(&choice.then_branch));
        match choice.else_branch.as_ref().map(|(_, otherwise)| &**otherwise) {
            Some(Expr::If(next)) => self.visit_expr_if(next),
            Some(otherwise) => drop(self.deeper(|walker| walker.visit_expr(otherwise))),
            None => {}
        }
    }

    fn visit_expr_match(&mut self, choice: &'t syn::ExprMatch) {
        self.visit_expr(&choice.expr);
        let arrows = choice.arms.iter().map(|arm| arm.fat_arrow_token.spans[1]);
        let ends = arrows.clone().skip(1).chain([choice.brace_token.span.close()]);
        self.branch(choice.match_token.span, |walker| {
            for (arm, (arrow, end)) in choice.arms.iter().zip(arrows.zip(ends)) {
                walker.bind(&arm.pat, walker.lexed.index(arrow) + 1..walker.lexed.index(end));
                walker.visit_expr(&arm.body);
            }
        });
    }

    fn visit_expr_while(&mut self, repeat: &'t syn::ExprWhile) {
        self.condition(&repeat.cond, &repeat.body);
        self.branch(repeat.while_token.span, |walker| walker.visit_block(&repeat.body));
    }

    fn visit_expr_loop(&mut self, repeat: &'t syn::ExprLoop) {
        self.branch(repeat.loop_token.span, |walker| walker.visit_block(&repeat.body));
    }

    fn visit_expr_for_loop(&mut self, repeat: &'t syn::ExprForLoop) {
        let braces = repeat.body.brace_token.span;
        self.bind(&repeat.pat, self.between(braces.open(), braces.close()));
        self.bind_surely(&repeat.pat);
        self.visit_expr(&repeat.expr);
        self.branch(repeat.for_token.span, |walker| walker.visit_block(&repeat.body));
    }

    fn visit_expr_closure(&mut self, closure: &'t syn::ExprClosure) {
        let bar = closure.inputs_end.span;
        let (start, line) = (self.lexed.index(bar), bar.start().line);
        for pattern in &closure.inputs {
            self.bind(pattern, start..self.ruler.end_of_expression(start));
            self.bind_surely(pattern);
        }
        let parameters = closure.inputs.iter().map(parameters::count).sum();
        self.outline.signatures.push(Signature { title: "this closure".into(), line, parameters });
        // A closure with nothing nested in it, such as `|node| node.id`, is not a level.
        let nested = |walker: &Self| walker.body.as_ref().map(|it| it.branches.len() + it.closures);
        let before = nested(self);
        let depth = self.deeper(|walker| walker.visit_expr(&closure.body));
        let is_level = nested(self) > before;
        if let Some(body) = &mut self.body {
            body.closures += 1;
            body.branches.extend(is_level.then_some((line, depth)));
        }
    }
}
