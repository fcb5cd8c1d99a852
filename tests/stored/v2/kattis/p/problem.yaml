problem_format_version: 2025-09
type: [scoring, interactive]
limits: {time_limit: 10}
