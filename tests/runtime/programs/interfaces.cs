// Which method an interface call reaches: implicit, explicit, inherited and re-implemented.
using System;

interface IReader { string Open(); }

interface IWriter { string Open(); }

interface IStream : IReader, IWriter { int Length { get; } }

interface IMake<T> { T Make(); }

class Device : IStream
{
    public virtual string Open() => "Device.Open";
    string IWriter.Open() => "Device as writer";
    public int Length => 1;
}

class Disk : Device
{
    public override string Open() => "Disk.Open";
}

class Tape : Device
{
    public new string Open() => "Tape.Open, hidden from the interfaces";
}

class Drum : Device, IWriter
{
    public new string Open() => "Drum.Open";
}

class Plain { public string Open() => "Plain.Open"; }

class Adopted : Plain, IReader, IWriter { }

abstract class Partial : IReader { public abstract string Open(); }

class Complete : Partial { public override string Open() => "Complete.Open"; }

struct Card : IReader, IMake<int>, IMake<string>
{
    public int Holes;
    public string Open() => "Card " + Holes;
    int IMake<int>.Make() => Holes;
    string IMake<string>.Make() => new string('o', Holes);
}

static class Interfaces
{
    static void Main()
    {
        IReader[] readers = {
            new Device(), new Disk(), new Tape(), new Drum(), new Adopted(), new Complete(),
            new Card { Holes = 3 }
        };
        foreach (IReader reader in readers)
            Console.WriteLine(reader + ": " + reader.Open() + "; " + (reader as IWriter)?.Open() + "; " +
                              (reader as IStream)?.Length);
        object card = readers[6];
        Console.WriteLine(((IMake<int>)card).Make() + " " + ((IMake<string>)card).Make());
        Console.WriteLine(card is IMake<object>);
        Func<string> bound = ((IWriter)readers[1]).Open;
        Console.WriteLine(bound());
    }
}
