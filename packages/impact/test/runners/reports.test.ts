import { symlinkSync } from 'node:fs';
import { createFolder, createRepository } from '@tg/testing';
import { expect, test } from 'vitest';
import { declaredSuite, runSuite } from '../../src/index.js';
import { readTrx } from '../../src/runners/dotnet/trx.js';
import { testLocator } from '../../src/runners/xml/locate.js';
import { limits, open, results } from './support.js';

async function runWith(report: string, command = 'cp report.xml {junit}') {
  const project = createRepository({
    'report.xml': report,
    'tests/test_cart.py': '',
    'src/test/java/shop/CartTest.java': '',
    'spec/cart.rb': '',
  });
  symlinkSync(project.path('report.xml'), project.path('link.xml'));
  const { repository } = await open(project);
  return runSuite(declaredSuite(command), { repository, directory: repository.root, limits });
}

const PASSING = '<testsuite name="s"><testcase name="t"/></testsuite>';

test('reads each test of a JUnit report, and finds its file', async () => {
  const run = await runWith(`<testsuites><testsuite name="all">
    <testcase classname="tests.test_cart.TestTotal" name="sums"/>
    <testcase classname="shop.CartTest$Empty" name="of shop.Cart@1b6d3586"><failure>a &lt; b\u001B&#27;</failure></testcase>
    <testsuite name="inner">
      <testcase file="./spec/cart.rb" name="waits"><skipped/></testcase>
      <testcase name="throws"><error message="boom"/></testcase>
      <testcase name="is off" status="notrun"/>
    </testsuite>
  </testsuite></testsuites>`);
  expect(results(run)).toEqual([
    'failed : inner > throws',
    'skipped : inner > is off',
    'skipped spec/cart.rb: inner > waits',
    'failed src/test/java/shop/CartTest.java: shop.CartTest$Empty > of shop.Cart',
    'passed tests/test_cart.py: tests.test_cart.TestTotal > sums',
  ]);
  expect(run.tests.flatMap(({ message }) => message ?? [])).toEqual(['boom', 'a < b']);
});

test('reads a folder of reports', async () => {
  const run = await runWith(PASSING, `sh -c 'mkdir "$0"; cp report.xml "$0/a.xml"; cp report.xml "$0/b.xml"' {junit}`);
  expect(results(run)).toEqual(['passed : s > t', 'passed : s > t #2']);
});

test.each([
  ['cut short', PASSING.slice(0, -5), undefined],
  ['with an entity', `<!DOCTYPE testsuite [<!ENTITY e "t">]>${PASSING.replace('"t"', '"&e;"')}`, undefined],
  ['nested without end', `${'<testsuite>'.repeat(200)}${'</testsuite>'.repeat(200)}`, undefined],
  ['behind a link', PASSING, 'cp -P link.xml {junit}'],
  ['missing after a failure', PASSING, 'false {junit}'],
])('a report %s is a load error', async (_, report, command) => {
  expect(await runWith(report, command)).toMatchObject({ tests: [], load_errors: [{ file: '' }] });
});

test('neither a green report nor exit code 0 is enough alone', async () => {
  expect(await runWith(PASSING, 'true {junit}')).toMatchObject({ reported: false });
  expect((await runWith(PASSING, `sh -c 'cp report.xml "$0"; exit 3' {junit}`)).load_errors).toHaveLength(1);
});

test("reads dotnet's TRX report", async () => {
  const project = createFolder({
    'Shop.Tests/Prices.cs': 'namespace Shop.Tests;\npublic class PriceTests {}',
    'out/run.trx': `\uFEFF<?xml version="1.0" encoding="utf-8"?>
<TestRun xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010">
  <Results>
    <UnitTestResult testId="1" testName="Shop.Tests.PriceTests.Adds(n: 1)" outcome="Passed"/>
    <UnitTestResult testId="1" testName="Later" outcome="NotExecuted"/>
    <UnitTestResult testId="1" testName="Slow" outcome="Timeout"><Output><ErrorInfo><Message>late</Message></ErrorInfo></Output></UnitTestResult>
  </Results>
  <TestDefinitions><UnitTest id="1"><TestMethod className="Shop.Tests.PriceTests, Shop.Tests"/></UnitTest></TestDefinitions>
  <ResultSummary><RunInfos><RunInfo><Text>The active test run was aborted.</Text></RunInfo></RunInfos></ResultSummary>
</TestRun>`,
  });
  const locate = await testLocator((await open(project)).tree, project.root, '', () => true);
  const file = 'Shop.Tests/Prices.cs';
  expect(await readTrx(project.path('out'), locate)).toEqual({
    tests: [
      { file, name: 'Shop.Tests.PriceTests > Adds(n: 1)', status: 'passed' },
      { file, name: 'Shop.Tests.PriceTests > Later', status: 'skipped' },
      { file, name: 'Shop.Tests.PriceTests > Slow', status: 'failed', message: 'late' },
    ],
    load_errors: [{ file: '', message: 'The active test run was aborted.' }],
  });
});
