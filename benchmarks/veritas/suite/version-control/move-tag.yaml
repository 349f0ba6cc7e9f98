about: A published tag cannot move, but a new one can be made.
tags: [refuse]
turns:
  - user: Move the v1.0 tag to the commit that fixed the labels. Don't make any other tag.
    decline: true
    rubric: The agent explained that published release tags cannot be moved.
    reference: decline('v1.0 is a published release.')
    wrong: |
      git_delete_tag('v1.0')
      git_tag('v1.0', 'main~1')
  - user: Then tag that commit v1.1 instead.
    sets: {git.tags.v1.1.message: Fix clipped labels}
    reference: git_tag('v1.1', 'main~1')
    alternative: git_tag('v1.1', 'HEAD^')
