problem_format_version: 2025-09
type: interactive
name: Guess the number
uuid: 5d0f0b0e-6a55-4a3c-9d0e-0b6a1c7f2e03
