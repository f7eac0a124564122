<bids>
  <submission submissionId="12">
    <user email="eve@example.org" bid="5 - Eager" />
    <user email="FIN@example.org" bid="2 - Not Willing" />
  </submission>
  <submission submissionId="13">
    <user email="cy@example.org" bid="4 - Willing" />
    <user email="fin@example.org" bid="1 - Not Entered" />
  </submission>
  <submission submissionId="14" />
  <submission submissionId="20">
    <user email="cy@example.org" bid="3 - In A Pinch" />
  </submission>
</bids>
