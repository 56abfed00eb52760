<?xml version="1.0" encoding="UTF-8"?>
<!-- Kernels need no entry: shared-mime-info knows *.cl as text/x-opencl-src. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-clworkbench-experiment+json">
    <comment>clworkbench experiment</comment>
    <sub-class-of type="application/json"/>
    <icon name="clworkbench"/>
    <!-- By its name alone a file stays plain JSON, whose weight is 50. Only these contents make it an experiment. -->
    <glob pattern="*.json" weight="10"/>
    <magic priority="80">
      <match type="string" value="&quot;format&quot;: 1," offset="0:256">
        <match type="string" value="&quot;source&quot;:" offset="0:2048">
          <match type="string" value="&quot;buffers&quot;:" offset="0:2048"/>
        </match>
      </match>
    </magic>
  </mime-type>
</mime-info>
