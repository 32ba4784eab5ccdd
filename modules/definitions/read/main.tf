locals {
  has_manifest = length(fileset(var.path, "manifest.json")) > 0

  # Definitions that only an SDK can read. If there is a manifest, it is used instead.
  unread_files = local.has_manifest ? [] : flatten([
    for pattern in ["tools.php", "teams/[^.]*", "tools/[^.]*.{json,yaml,yml}", "agents/[^.]*.{json,yaml,yml}", "manifest.{yaml,yml}"] :
    fileset(var.path, pattern)
  ])

  # If there are unread files, read no agents: errors about their unknown tools would hide the real cause.
  # Names that start with a dot are temporary files of editors and file managers.
  markdown_files = length(local.unread_files) > 0 ? toset([]) : fileset(var.path, "agents/[^.]*.md")

  definitions = provider::envai::definitions(
    local.has_manifest ? file("${var.path}/manifest.json") : jsonencode({ format_version = "1" }), # OpenTofu cannot pass null
    { for name in local.markdown_files : trimsuffix(basename(name), ".md") => file("${var.path}/${name}") },
  )
}
