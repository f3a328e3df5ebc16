#!/usr/bin/perl
# Speaks ACP, and runs each prompt as Perl, so that a test can stage any order of events and any
# fault. What a prompt puts in %answer is the reply to it. The real agents are in e2e/.
use strict;
use warnings;
use JSON::PP;

$| = 1;
my $json = JSON::PP->new->utf8->allow_nonref->canonical;
our %chosen = (model => 'claude-sonnet-4-6', effort => 'medium', mode => 'ask');
my %values = (
    model  => ['claude-sonnet-4-6', 'claude-haiku-4-5'],
    effort => ['low', 'medium', 'high'],
    mode   => ['ask', 'yolo'],
);
our (%answer, @blocks, $opened);
my $requests = 0;

sub put { print $json->encode({ jsonrpc => '2.0', @_ }), "\n" }
sub get { $json->decode(scalar(<STDIN>) // exit) }
sub text { +{ type => 'text', text => shift } }

sub update {
    my $kind = shift;
    put(method => 'session/update', params => { sessionId => 'c', update => { sessionUpdate => $kind, @_ } });
}
sub says { update('agent_message_chunk', content => text(shift), @_) }
sub thinks { update('agent_thought_chunk', content => text(shift)) }
sub tool { update('tool_call', toolCallId => shift, title => shift, @_) }
sub changes { update('tool_call_update', toolCallId => shift, @_) }
sub output { (content => [{ type => 'content', content => text(shift) }]) }
sub spends { $answer{usage} = { inputTokens => $_[0], outputTokens => 0, totalTokens => $_[0] } }
sub fails { %answer = (error => { code => -32603, message => shift }) }

# As `says`, for a text that needs no escapes and is too long for JSON::PP.
sub says_plainly {
    print '{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"c","update":',
        '{"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"', @_, "\"}}}}\n";
}

# So many finished tool calls, each with a result of so many lines of 100 bytes.
sub floods {
    my ($count, $lines) = @_;
    my $result = ('x' x 99 . '\n') x $lines;
    print '{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"c","update":{"sessionUpdate":"tool_call",',
        "\"toolCallId\":\"f$_\",\"title\":\"Step $_\",\"kind\":\"read\",\"status\":\"completed\",\"rawOutput\":\"$result\"}}}\n"
        for 1 .. $count;
}

# Blocks until the test opens this gate.
sub gate {
    print STDERR "at $_[0]\n";
    open(my $gate, '<', "$ENV{HOME}/$_[0]") or die $!;
    <$gate>;
}

sub request {
    my @options = map { { optionId => $_, name => $_ =~ tr/_/ /r, kind => $_ } } qw(allow_always allow_once reject_once);
    my $call = { toolCallId => 'a' . ++$requests, title => $_[0], kind => 'execute', rawInput => { command => $_[0] } };
    put(id => $requests, method => 'session/request_permission',
        params => { sessionId => 'c', toolCall => $call, options => \@options });
}

# Returns the option that was chosen, or `cancelled`.
sub asks {
    request(@_);
    my $outcome;
    $outcome = get()->{result}{outcome} until $outcome;
    $outcome->{optionId} // $outcome->{outcome};
}

sub until_cancel {
    1 until (get()->{method} // '') eq 'session/cancel';
    $answer{stopReason} = 'cancelled';
}

sub options {
    configOptions => [map { +{
        id => $_, name => ucfirst, category => $_ eq 'effort' ? 'thought_level' : $_, type => 'select',
        currentValue => $chosen{$_}, options => [map { +{ value => $_, name => $_ } } @{ $values{$_} }],
    } } sort keys %chosen];
}

my %handlers = (
    initialize => sub {
        my $abilities = { loadSession => \1, promptCapabilities => { image => \1 } };
        (protocolVersion => 1, agentCapabilities => $abilities);
    },
    'session/new'  => sub { $opened = shift; (sessionId => "c$$", options()) },
    'session/load' => sub { $opened = shift; says('replayed'); options() },
    'session/set_config_option' => sub {
        my ($id, $value) = @{ $_[0] }{qw(configId value)};
        return fails("no such $id") unless grep { $_ eq $value } @{ $values{$id} };
        $chosen{$id} = $value;
        options();
    },
    'session/prompt' => sub {
        @blocks = @{ $_[0]{prompt} };
        %answer = (stopReason => 'end_turn');
        defined eval "$blocks[0]{text}\n; 1" or fails($@);
        %answer;
    },
);

while (my $message = get()) {
    my $handler = $handlers{ $message->{method} // '' } or next;
    my %reply = $handler->($message->{params});
    put(id => $message->{id}, $reply{error} ? %reply : (result => \%reply));
}
