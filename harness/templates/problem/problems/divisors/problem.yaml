problem_format_version: 2025-09
name: Sum of divisors
uuid: 5d0f0b0e-6a55-4a3c-9d0e-0b6a1c7f2e01
