//! The `message!` macro. It is not a derive, because a derive would need a compiler plug-in.

/// Defines structs and enums that are [`Message`](crate::Message)s.
///
/// Write them as usual, inside the macro. Every field must itself be a `Message`. Generic types
/// need `Message` implemented by hand.
///
/// ```
/// use botmark_sdk::prelude::*;
///
/// message! {
///     /// What one generation tells the next about a node.
///     #[derive(Debug, Default, PartialEq)]
///     pub struct Signpost {
///         pub visits: u32,
///         pub warnings: Vec<Warning>,
///     }
///
///     #[derive(Debug, PartialEq)]
///     pub enum Warning {
///         DeadEnd,
///         Deadly(NodeId),
///         Toll { at: NodeId, cost: u8 },
///     }
/// }
///
/// let sign = Signpost { visits: 2, warnings: vec![Warning::Deadly(NodeId::from(7))] };
/// let here = Visit::builder().typed_message(&sign).build();
/// assert_eq!(here.read::<Signpost>(), Some(sign));
/// ```
#[macro_export]
macro_rules! message {
    () => {};
    (
        $(#[$meta:meta])* $vis:vis struct $name:ident {
            $($(#[$field_meta:meta])* $field_vis:vis $field:ident : $type:ty),* $(,)?
        }
        $($rest:tt)*
    ) => {
        $(#[$meta])* $vis struct $name { $($(#[$field_meta])* $field_vis $field: $type),* }
        $crate::__message_impl!($name: Only [Self] { $($field)* });
        $crate::message!($($rest)*);
    };
    (
        $(#[$meta:meta])* $vis:vis struct $name:ident
        $(($($(#[$field_meta:meta])* $field_vis:vis $type:ty),* $(,)?))?;
        $($rest:tt)*
    ) => {
        $(#[$meta])* $vis struct $name $(($($(#[$field_meta])* $field_vis $type),*))?;
        $crate::__message_impl!($name: Only [Self] $(($($type,)*))?);
        $crate::message!($($rest)*);
    };
    (
        $(#[$meta:meta])* $vis:vis enum $name:ident {
            $(
                $(#[$variant_meta:meta])* $variant:ident
                $(($($(#[$type_meta:meta])* $type:ty),* $(,)?))?
                $({ $($(#[$field_meta:meta])* $field:ident : $field_type:ty),* $(,)? })?
                $(= $discriminant:expr)?
            ),* $(,)?
        }
        $($rest:tt)*
    ) => {
        $(#[$meta])* $vis enum $name {$(
            $(#[$variant_meta])* $variant
            $(($($(#[$type_meta])* $type),*))?
            $({ $($(#[$field_meta])* $field: $field_type),* })?
            $(= $discriminant)?
        ),*}
        $crate::__message_impl!(
            $name: $($variant [Self::$variant] $(($($type,)*))? $({ $($field)* })?),*
        );
        $crate::message!($($rest)*);
    };
}

/// Implements `Message` for a type with the given shapes: one for a struct, one per enum variant.
/// A tag byte comes first when there are several.
#[doc(hidden)]
#[macro_export]
macro_rules! __message_impl {
    ($name:ident: $($shape:ident $path:tt $(($($types:tt)*))? $({ $($fields:tt)* })?),*) => {
        const _: () = {
            enum MessageShape { $($shape),* }
            const MESSAGE_SHAPES: usize = [$(MessageShape::$shape),*].len();
            assert!(MESSAGE_SHAPES <= 256, "a message enum has at most 256 variants");

            impl $crate::Message for $name {
                #[inline]
                fn encode(&self, out: &mut ::std::vec::Vec<u8>) {
                    $($crate::__message_shape!(
                        encode self out $shape $path $(([] $($types)*))? $({ $($fields)* })?
                    );)*
                }

                #[inline]
                fn decode(input: &mut &[u8]) -> ::std::option::Option<Self> {
                    let tag: u8 = if MESSAGE_SHAPES > 1 { $crate::Message::decode(input)? } else { 0 };
                    $(if tag == MessageShape::$shape as u8 {
                        return ::std::option::Option::Some($crate::__message_shape!(
                            decode input $path $(($($types)*))? $({ $($fields)* })?
                        ));
                    })*
                    ::std::option::Option::None
                }

                #[inline]
                fn from_words(words: &mut $crate::game_guest::Words<'_>) -> ::std::option::Option<Self> {
                    if MESSAGE_SHAPES == 1 {
                        words.skip(::std::stringify!($name));
                    }
                    $(if words.skip(::std::stringify!($shape)) || MESSAGE_SHAPES == 1 {
                        return ::std::option::Option::Some($crate::__message_shape!(
                            read words $path $(($($types)*))? $({ $($fields)* })?
                        ));
                    })*
                    ::std::option::Option::None
                }
            }
        };
    };
}

/// The encoding or decoding of one shape.
#[doc(hidden)]
#[macro_export]
macro_rules! __message_shape {
    (decode $input:ident [$($path:tt)*] ($($type:ty,)*)) => {
        $($path)*($(<$type as $crate::Message>::decode($input)?),*)
    };
    (decode $input:ident [$($path:tt)*] $({ $($field:ident)* })?) => {
        $($path)* { $($($field: $crate::Message::decode($input)?),*)? }
    };
    (read $words:ident [$($path:tt)*] ($($type:ty,)*)) => {
        $($path)*($($words.value::<$type>()?),*)
    };
    (read $words:ident [$($path:tt)*] $({ $($field:ident)* })?) => {
        $($path)* { $($($field: $words.field(::std::stringify!($field))?),*)? }
    };
    // Tuple fields have no names, so each step makes up one; hygiene keeps them apart.
    (encode $value:ident $out:ident $shape:ident $path:tt ([$($named:ident)*] $next:ty, $($rest:tt)*)) => {
        $crate::__message_shape!(encode $value $out $shape $path ([$($named)* field] $($rest)*))
    };
    (encode $value:ident $out:ident $shape:ident [$($path:tt)*] ([$($field:ident)*])) => {
        $crate::__message_shape!(write $value $out $shape [$($path)*($($field),*)] $($field)*)
    };
    (encode $value:ident $out:ident $shape:ident [$($path:tt)*] $({ $($field:ident)* })?) => {
        $crate::__message_shape!(write $value $out $shape [$($path)* { $($($field),*)? }] $($($field)*)?)
    };
    (write $value:ident $out:ident $shape:ident [$pattern:pat] $($field:ident)*) => {
        #[allow(irrefutable_let_patterns)]
        if let $pattern = $value {
            if MESSAGE_SHAPES > 1 {
                $out.push(MessageShape::$shape as u8);
            }
            $($crate::Message::encode($field, $out);)*
        }
    };
}
