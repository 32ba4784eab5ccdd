locals {
  has_manifest = length(fileset(var.path, "manifest.json")) > 0

  # Definitions that only an SDK can read. A manifest stands in for them.
  unread_files = local.has_manifest ? [] : flatten([
    for pattern in ["tools.php", "teams/[^.]*", "tools/[^.]*.{json,yaml,yml}", "agents/[^.]*.{json,yaml,yml}", "manifest.{yaml,yml}"] :
    fileset(var.path, pattern)
  ])

  # With unread files, each use of a tool would be reported in place of the cause.
  # Names that start with a dot are editors' and file managers' leavings.
  markdown_files = length(local.unread_files) > 0 ? toset([]) : fileset(var.path, "agents/[^.]*.md")

  definitions = provider::envai::definitions(
    local.has_manifest ? file("${var.path}/manifest.json") : jsonencode({ format_version = "1" }), # OpenTofu cannot pass null
    { for name in local.markdown_files : trimsuffix(basename(name), ".md") => file("${var.path}/${name}") },
  )
}
