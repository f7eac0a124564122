<assignments>
  <submission submissionId="12">
    <user email="eve@example.org" />
    <user email="fin@example.org" />
  </submission>
</assignments>