# A whole mind in Perl, with core modules only. It makes its most damaging attack, or else rests.
# docs/reference/protocol.md says how to check it, run it and enter it in a contest.
use v5.24;
use warnings;
use IO::Socket::IP;
use JSON::PP;
use Socket qw(IPPROTO_TCP TCP_NODELAY);

my ($login, $passcode, $host, $port) = map { s/%(\w\w)/chr hex $1/ger }
  $ENV{VBATTLE_BROKER} =~ m{^stomp://(.*?):(.*)@([^/?]+):(\d+)}
  or die "VBATTLE_BROKER must be stomp://USER:PASSWORD\@HOST:PORT\n";
my $instance = sprintf '%08x', rand 2**32;
my $hello    = { type => 'hello', protocol => 1, instance => $instance, stateless => \1 };
my ($socket, $reply, %setups, %bouts);

sub decide {
    my ($request, $bout) = @_;
    return [] if $request->{unit};
    my $me      = $bout->{fighters}{ $request->{actor} };
    my $actions = $bout->{setup}{profiles}[ $me->{profile} ]{actions};
    my ($attack) = sort { $actions->{$b}{damage}{hp} <=> $actions->{$a}{damage}{hp} or $a cmp $b }
      grep { $actions->{$_} && $actions->{$_}{kind} eq 'offensive' } keys $request->{legal}->%*;
    return $attack // 'rest';
}

# Applies a turn's updates, and returns an order for each of its requests.
sub orders {
    my ($turn) = @_;
    $setups{ $_->{id} } = $_ for @{ $turn->{setups} // [] };
    my @orders;
    for my $update ($turn->{bouts}->@*) {
        $bouts{ $update->{id} } = { setup => $setups{ $update->{start}{setup} } } if $update->{start};
        my $bout = $bouts{ $update->{id} };
        $bout->{fighters}{ $_->{id} } = $_ for $update->{fighters}->@*;
        push @orders, map { decide($_, $bout) } $update->{requests}->@*;
        delete $bouts{ $update->{id} } if $update->{end};
    }
    return \@orders;
}

sub frame {
    my ($command, $body, %headers) = @_;
    print $socket join '', "$command\n", map("$_:$headers{$_}\n", keys %headers), "\n$body\0";
}

sub post {
    my ($to, $message) = @_;
    my $body = encode_json $message;
    frame SEND => $body, destination => $to, 'content-length' => length $body;
}

# A frame's headers and body, or nothing once the connection has broken.
sub receive {
    my ($command, %headers, $body);
    do { $command = <$socket> // return } until $command =~ /\S/;
    while ((<$socket> // return) =~ /^(.+?):(.*?)\r?$/) { $headers{$1} //= $2 }
    read $socket, $body, $headers{'content-length'} // 0;
    $body .= do { local $/ = "\0"; <$socket> // return } =~ s/\0\z//r;
    return \%headers, $body if $command !~ /^ERROR/;
    warn "the broker says: $headers{message}\n";
    return;
}

# Connect, say hello, and answer turns until the goodbye. A broken connection is made again.
$SIG{PIPE} = 'IGNORE';
while (1) {
    $socket = IO::Socket::IP->new(PeerHost => $host, PeerPort => $port) or next;
    $socket->setsockopt(IPPROTO_TCP, TCP_NODELAY, 1);
    frame CONNECT => '', 'accept-version' => '1.2', host => '/',
      login => $login, passcode => $passcode;
    my @connected = receive or next;
    frame SUBSCRIBE => '', id => 0, destination => $ENV{VBATTLE_REQUESTS}, ack => 'auto';
    post $ENV{VBATTLE_REPLIES}, $hello;
    my ($whole, @parts) = '';
    while (my ($headers, $body) = receive) {
        # A large message comes in parts.
        my ($part, $parts, $of) = map { $_ // 1 } $headers->@{qw(part parts whole)};
        ($whole, @parts) = $of if $part == 1;
        next if $of ne $whole || $part != @parts + 1;
        push @parts, $body;
        next if $part < $parts;
        my $message = decode_json join '', @parts;
        warn "$message->{problem}\n" if $message->{problem};
        post $headers->{'reply-to'}, $hello if $message->{type} eq 'call';
        next if ($message->{instance} // '') ne $instance;
        warn "$_->{message}\n" for @{ $message->{errors} // [] };
        exit if $message->{type} eq 'goodbye';
        next if $message->{type} ne 'turn';
        # A repeated turn gets the same reply.
        $reply = { type => 'reply', %$message{qw(instance run turn)}, orders => orders($message) }
          unless $reply && $reply->{run} eq $message->{run} && $reply->{turn} == $message->{turn};
        post $headers->{'reply-to'}, $reply;
    }
} continue { sleep 1 }
