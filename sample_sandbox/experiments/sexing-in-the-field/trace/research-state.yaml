{
  "experiment_id": "sexing-in-the-field",
  "updated_at": "2026-12-25T14:50:01.372555+00:00",
  "outer_loop": {
    "findings_path": "findings.md",
    "target_met": true,
    "healthy_nodes": 4,
    "buggy_nodes": 0
  },
  "labbook": {
    "entries": 5,
    "verified": 1,
    "index": "labbook/INDEX.md",
    "updated_at": "2026-12-25T14:50:01.372513+00:00"
  }
}
