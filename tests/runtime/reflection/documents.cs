// System.Xml, System.Xml.Linq and BinaryFormatter.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.Serialization;
using System.Runtime.Serialization.Formatters.Binary;
using System.Xml;
using System.Xml.Linq;
using System.Xml.XPath;
using static Show;

public enum Hand { Left, Right }

[Serializable]
public class Bowler {
    public string Name { get; set; }
    public Hand Hand;
    public List<int> Games = new List<int>();
    public decimal? Fee;
    public Bowler Partner;
    [NonSerialized] public string Mood;
    [OnDeserialized] void Wake(StreamingContext context) => Mood = "awake";
    public override string ToString() => Text(All(Name, Hand, Games, Fee, Mood, Partner?.Partner == this));
}

static class Program {
    const string League = "<league xmlns:x='urn:x'><!-- two --><team name='A &amp; B' x:pins='12'/><team name='C'>7</team></league>";

    static void Main() {
        var document = new XmlDocument();
        document.LoadXml(League);
        document.DocumentElement.AppendChild(document.CreateElement("bye"));
        It(() => All(document.SelectSingleNode("//team[2]").InnerText, document.OuterXml));
        It(() => XDocument.Parse("<a><b></a>"));
        XElement league = XElement.Parse(League);
        league.Add(new XElement("total", league.Elements("team").Count(), new XAttribute("rate", 1.5)));
        It(() => All(league.ToString(), league.XPathEvaluate("sum(team[text()])")));

        var bowler = new Bowler {Name = "Ann", Hand = Hand.Right, Games = {180, 211}, Fee = 7.50m};
        bowler.Partner = new Bowler {Partner = bowler};
        var stream = new MemoryStream();
        new BinaryFormatter().Serialize(stream, new Dictionary<string, Bowler> {{"first", bowler}});
        stream.Position = 0;
        It(() => All(stream.Length, new BinaryFormatter().Deserialize(stream)));
    }
}
