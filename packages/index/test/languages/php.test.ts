import { describe, expect, it } from 'vitest';
import { findDefinitions } from '../../src/index.js';
import { fixture } from '../fixture.js';

describe('PHP callers', () => {
  it('resolves receivers through declared types, doc comments, assignments and bases', async () => {
    await fixture(String.raw`
      //- Mailer.php
      <?php namespace Mail;
      interface Sender { function send(); }
      class Mailer implements Sender, \Vendor\Transport {
        private $send;
        function send() {}
        static function create(): static { return new static(); }
      }
      class Loud extends Mailer { function send() { parent::send(); } } // <- call
      //- Service.php
      <?php namespace App;
      use Mail\{Mailer as Post, Sender};
      use Vendor\Socket;
      class Service {
        /** @var Post[] */
        private array $all;
        private $assigned;
        function __construct(private ?Post $mailer) { $this->assigned = new Post(); }
        /** @param Post $documented */
        function send(Socket $socket, Sender $any, $documented, $untyped, \Vendor\Transport $foreign) {
          $this->mailer?->send(); // <- call
          $this->assigned->send(); // <- call
          $this->send($socket, $any, $documented, $untyped);
          $socket->send();
          $any->send(); // <- maybe
          $foreign->send(); // <- maybe
          $untyped->send(); // <- maybe
          $documented->send(); // <- call
          (new Post())->send(); // <- call
          \Mail\Mailer::create()->send(); // <- call
          foreach ($this->all as $key => $one) $one->send(); // <- call
          $local = new Post();
          array_map(function () use ($local) {
            $local->send(); // <- call
          }, []);
          $local = $untyped;
          $local->send(); // <- maybe
        }
      }
    `).expectCallers('Mailer.send');
  });

  it('finds the methods of traits, before those of a parent', async () => {
    await fixture(`
      //- a.php
      <?php
      trait Logs { function log() {} function twice() { $this->log(); } } // <- call
      class Base { function log() {} }
      class Job extends Base { use Logs; function run() { $this->log(); } } // <- call
      (new Job)->log(); // <- call
    `).expectCallers('Logs.log');
  });

  it('looks a function up in its namespace, its imports, and then globally', async () => {
    const project = fixture(String.raw`
      //- global.php
      <?php function verify() {}
      //- a.php
      <?php namespace A; function verify() {}
      verify(); // <- call
      \verify(); // <- global
      //- b.php
      <?php namespace B;
      use function A\verify as check;
      use A as Alias;
      check(); // <- call
      Alias\verify(); // <- call
      verify(); // <- global
      $crypto->verify();
    `);
    await project.expectCallers('verify', { file: 'a.php' });
    await project.expectCallers('verify', { file: 'global.php', call: 'global' });
  });

  it('counts creation and chaining as calls of a constructor', async () => {
    await fixture(`
      //- a.php
      <?php
      class Base { function __construct() {} static function make() { return new self(); } } // <- call
      class Sub extends Base { function __construct() { parent::__construct(); } } // <- call
      new Base(); // <- call
      new Sub();
      new $name(); // <- maybe
    `).expectCallers('Base.constructor');
  });

  it('names the places that hand a method over or compute its name', async () => {
    const project = fixture(`
      //- a.php
      <?php class A {
        function handed() {} function computed() {}
        function run($name) { usort($all, [$this, 'handed']); $this->$name(); }
      }
    `);
    expect((await project.callers('handed')).resolution_gaps).toContainEqual(
      expect.objectContaining({ reason: 'used_as_value' }),
    );
    expect((await project.callers('computed')).resolution_gaps).toMatchObject([{ reason: 'computed_member' }]);
  });

  it('keeps the members after a syntax error, and names the file', async () => {
    const project = fixture(`
      //- a.php
      <?php class A {
        function broken() { $x = = ; }
        function after() {}
        function run() { $this->after(); } // <- call
      }
    `);
    await project.expectCallers('A.after');
    expect((await project.callers('after')).resolution_gaps).toMatchObject([{ file: 'a.php', reason: 'syntax_error' }]);
  });
});

it('follows a PHP require from the folder of its file', async () => {
  const project = fixture(`
    //- lib/a.php
    <?php namespace A;
    //- lib/b.php
    <?php namespace B;
    //- app/main.php
    <?php namespace App;
    require_once __DIR__ . '/../lib/a.php';
    require dirname(__DIR__) . '/lib/b.php';
  `);
  expect(await project.imports('app/main.php')).toEqual(['lib/a.php', 'lib/b.php']);
});

it('gives PHP definitions their spans and signatures', async () => {
  const found = await fixture(`
    //- a.php
    <?php class A {
      #[Pure]
      public function get(int $id): ?A
      {
      }
    }
  `).ask((index) => findDefinitions(index, { symbol: 'get' }));
  expect(found).toMatchObject([
    { name: 'A.get', line: 3, start_line: 2, end_line: 5, signature: 'public function get(int $id): ?A' },
  ]);
});
