<?xml version="1.0" encoding="utf-8"?>
<problem>
<judging input-file="" output-file="" run-count="1" treat-points-from-checker-as-percent="true">
<testset name="tests">
<time-limit>1000</time-limit><memory-limit>268435456</memory-limit><test-count>4</test-count>
<input-path-pattern>t/%02d</input-path-pattern><answer-path-pattern>t/%02d.a</answer-path-pattern>
<tests><test group="a" points="0"/><test cmd="gen 1" group="b" points="2.5"/><test group="b" points="7"/></tests>
<groups>
<group name="a" points="10" points-policy="complete-group"/>
<group name="b" points-policy="each-test"><dependencies><dependency group="a"/></dependencies></group>
</groups>
</testset>
</judging>
<files><resources><file path="testlib.h"/></resources></files>
<assets>
<interactor><source path="a.cpp"/></interactor><checker><source path="a.cpp"/></checker>
<solutions><solution tag="main"><source path="a.cpp"/></solution><solution tag="rejected"><source path="a.cpp"/></solution></solutions>
</assets>
</problem>
